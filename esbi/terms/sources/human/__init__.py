"""HUM: the book's own index, as phrases in natural order with their contexts."""
