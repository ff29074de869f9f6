"""The `esbi` program."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from esbi.cli import commands
from esbi.core.errors import EsbiError, explain

NEW_OBJECTS_PER_COLLECTION = 50_000
_MAIN_STEPS = "studio setup demo new build review check run serve runs report export".split()


class _MainStepsFirst(TyperGroup):
    def list_commands(self, context: Any) -> list[str]:
        return _MAIN_STEPS + sorted(set(self.commands) - set(_MAIN_STEPS))


app = typer.Typer(
    cls=_MainStepsFirst, rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False
)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)


@app.callback(invoke_without_command=True)
def esbi(context: typer.Context) -> None:
    """Find out which index terms help people find information.

    With no command, open the studio.
    """
    if context.invoked_subcommand is None:
        studio()


@app.command()
def studio(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[STUDY]", help="The folder of a study to open.")
    ] = None,
) -> None:
    """Open the studio, to set up, run and analyse studies."""
    from esbi.gui.display import require_display

    require_display()

    from esbi.gui.studio.window import open_studio

    open_studio(folder)


def main() -> None:
    # Loading a large build would otherwise set off collection after collection.
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        app(prog_name="esbi")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (EsbiError, OSError) as error:
        sys.exit(f"esbi: {explain(error)}")
