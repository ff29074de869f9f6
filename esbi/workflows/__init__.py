"""What an experimenter does to a study, for the command line and the studio alike."""
