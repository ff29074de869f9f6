"""Tags, sentences, word forms, spelling and a concordance for one book."""
