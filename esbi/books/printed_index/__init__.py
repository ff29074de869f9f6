"""Finding a printed index, and reading its lines into entries."""
