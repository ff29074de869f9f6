"""The SQLite files that hold every action of every run."""
