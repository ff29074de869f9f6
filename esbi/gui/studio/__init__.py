"""The studio, in which experimenters set up, run and analyse a study."""
