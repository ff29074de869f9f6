"""The report's exhibits and methods, in the forms that a manuscript takes them."""
