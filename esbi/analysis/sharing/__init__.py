"""A study's data without what could tell who took part, and without the book."""
