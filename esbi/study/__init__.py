"""A study folder: its settings, questions and records."""
