"""The `esbi` program."""

import importlib
import io
import os
import pkgutil
import sys

import typer

from esbi.cli import commands
from esbi.core.errors import EsbiError, explain

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)


@app.callback(invoke_without_command=True)
def studio(context: typer.Context) -> None:
    """Find out which index terms help people find information.

    With no command, open the studio.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        app(prog_name="esbi")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (EsbiError, OSError) as error:
        sys.exit(f"esbi: {explain(error)}")
