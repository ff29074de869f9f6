"""A subject's run, as plain Python."""
