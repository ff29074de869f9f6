"""Questionnaires."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import StudyFolder, say

app = typer.Typer()


class When(StrEnum):
    BEFORE = "before"
    AFTER_BLOCK = "after_block"
    AFTER = "after"


@app.command()
def items(
    folder: StudyFolder,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A CSV, TSV or XLSX file. Without it, ESBI adds its five standard items.",
        ),
    ] = None,
    when: Annotated[When, typer.Option(help="Which questionnaire gets them.")] = When.AFTER_BLOCK,
) -> None:
    """Add questionnaire items to study.toml."""
    from esbi.core.words import counted
    from esbi.study.editor import StudyEditor
    from esbi.study.items import read_items, standard_items, with_items

    editor = StudyEditor(folder)
    present = getattr(editor.study.settings.protocol, when)
    joined = with_items(present, read_items(file, present) if file else standard_items())
    editor.settings["protocol"][when.value] = [item.model_dump() for item in joined]
    editor.save()
    say(f"protocol.{when} now has {counted(len(joined), 'item')}.")
