"""`esbi plan`, `esbi paper`, `esbi typed` and `esbi share`."""

from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.commands.results import (
    Condition,
    Include,
    Question,
    Subject,
    Version,
    filters_of,
    tell,
)
from esbi.cli.console import NewSheet, StudyFolder, say, showing_progress

app = typer.Typer()

NewFolder = Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")]


@app.command()
def plan(
    folder: StudyFolder,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The HTML file to write. By default, STUDY/plan.html."),
    ] = None,
    freeze: Annotated[
        bool, typer.Option("--freeze", help="Record the plan with today's date and a checksum.")
    ] = False,
) -> None:
    """Write the study's plan as a page to print.

    The plan is for an ethics board or a pre-registration.
    """
    from esbi.study.folder import Study
    from esbi.workflows.plan import freeze_plan, write_plan

    study = Study.open(folder)
    written = (freeze_plan if freeze else write_plan)(study, out)
    tell(written.notices, f"Wrote the plan to {written.file}.")
    if freeze and written.frozen:
        print(written.frozen.utc, written.frozen.digest)


@app.command()
def paper(
    folder: StudyFolder,
    out: NewFolder,
    include: Include = None,
    subject: Subject = None,
    question: Question = None,
    condition: Condition = None,
    version: Version = None,
) -> None:
    """Write figures, tables and a draft of the methods.

    They are those of the report, in formats for a manuscript.
    """
    from esbi.study.folder import Study
    from esbi.workflows.paper import write_paper

    filters = filters_of(include, subject, question, condition, version)
    with showing_progress() as progress:
        written = write_paper(Study.open(folder), out, filters, progress)
    tell(written.notices, f"Wrote {len(written.files)} files to {out}. Begin with methods.txt.")


@app.command()
def typed(
    folder: StudyFolder,
    out: NewSheet,
    include: Include = None,
) -> None:
    """List what subjects typed, to read before you share it.

    Edit or delete any text that could identify someone or that copies the book. Then give the
    sheet to `esbi share --typed`, which shares only the texts in the sheet.
    """
    from esbi.core.words import counted
    from esbi.study.folder import Study
    from esbi.workflows.share import write_typed

    count = write_typed(Study.open(folder), out, filters_of(include))
    say(
        f"Wrote {counted(count, 'text')} to {out}. Read them, and edit or delete what must not be"
        f' public. Then: esbi share "{folder}" --out DIR --typed "{out}"'
    )


@app.command()
def share(
    folder: StudyFolder,
    out: NewFolder,
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="Also share dates or book-text; or training, pilot, simulated or excluded data."
            " Repeat the option, or put commas between several.",
        ),
    ] = None,
    typed: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A sheet from `esbi typed` that you have read."),
    ] = None,
    subject: Subject = None,
    question: Question = None,
    condition: Condition = None,
    version: Version = None,
) -> None:
    """Write a data set that you can publish.

    It follows the Psych-DS standard, gives subjects new random ids, and has scripts that repeat
    the analysis.
    """
    from esbi.core.words import counted
    from esbi.study.folder import Study
    from esbi.workflows import share

    filters = filters_of(include, subject, question, condition, version)
    with showing_progress() as progress:
        written = share.share(Study.open(folder), out, filters, typed, progress)
    tell(written.notices, f"Wrote a data set of {counted(written.runs, 'run')} to {out}.")
