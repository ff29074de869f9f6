"""The subject's window."""
