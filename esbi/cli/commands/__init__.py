"""Each module here has a Typer `app`, whose commands join `esbi`.

They import the rest of ESBI inside their functions, so that `esbi --help` stays quick.
"""
