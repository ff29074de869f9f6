"""What commands share: results on standard output, the rest on standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from esbi.core.progress import Progress

StudyFolder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
OutFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write to this file instead of printing.")
]
NewSheet = Annotated[Path, typer.Option(metavar="FILE", help="A new XLSX, CSV or TSV file.")]


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line for each stage."""
    if not sys.stderr.isatty():
        told: set[str] = set()

        def tell(stage: str, done: float) -> None:
            if stage not in told:
                told.add(stage)
                say(f"{stage}…")

        yield tell
        return

    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    # No refresh thread: a build forks its workers.
    with rich.progress.Progress(console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done, refresh=True)
