"""Signs that a book was misread. They look only at the Book, and hold in any language."""
