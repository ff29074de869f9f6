"""The term sources: a module or a package each."""
