"""From a book to its term sets, and from those to one merged list."""
