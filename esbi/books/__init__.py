"""Files as researchers have them, read into a Book."""
