"""`esbi export`, `esbi report` and `esbi grades`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from esbi.cli.console import NewSheet, StudyFolder, say, showing_progress

if TYPE_CHECKING:
    from esbi.analysis.selection import Filters

app = typer.Typer()
grades = typer.Typer(no_args_is_help=True, help="Grade answers in a spreadsheet.")
app.add_typer(grades, name="grades")

_SEVERAL = "Repeat the option, or put commas between several."

Include = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KIND", help=f"Also count training, pilot, simulated or excluded data. {_SEVERAL}"
    ),
]
Subject = Annotated[
    list[str] | None, typer.Option(metavar="ID", help=f"Use only this subject. {_SEVERAL}")
]
Question = Annotated[
    list[str] | None, typer.Option(metavar="ID", help=f"Use only this question. {_SEVERAL}")
]
Condition = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help=f"Use only this condition. {_SEVERAL}")
]
Version = Annotated[
    list[str] | None,
    typer.Option(metavar="N", help=f"Use only this version, by its number or id. {_SEVERAL}"),
]
Grader = Annotated[str, typer.Option(metavar="NAME", help="The grader's name or initials.")]


def filters_of(*names: list[str] | None) -> "Filters":
    from esbi.analysis.selection import Filters

    return Filters(*(given or [] for given in names))


def tell(notices: list[str], outcome: str) -> None:
    for sentence in (*notices, outcome):
        say(sentence)


@app.command()
def export(
    folder: StudyFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    format: Annotated[
        str, typer.Option(metavar="NAME", help="csv, xlsx, jsonl or sqlite.")
    ] = "csv",
    include: Include = None,
    subject: Subject = None,
    question: Question = None,
    condition: Condition = None,
    version: Version = None,
) -> None:
    """Write the logs as tables, with a data dictionary."""
    from esbi.analysis import export
    from esbi.core.words import counted
    from esbi.study.folder import Study

    filters = filters_of(include, subject, question, condition, version)
    with showing_progress() as progress:
        written = export.export(
            Study.open(folder), out, format, filters, progress, two_processes=True
        )
    place = written.files[0] if len(written.files) == 1 else out
    tell(written.notices, f"Exported {counted(written.runs, 'run')} to {place}.")


@app.command()
def report(
    folder: StudyFolder,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="The HTML file to write. With a name that ends in .json, you get the figures"
            " as JSON.",
        ),
    ],
    include: Include = None,
    subject: Subject = None,
    question: Question = None,
    condition: Condition = None,
    version: Version = None,
) -> None:
    """Write a report on which terms subjects chose."""
    from esbi.analysis.report import write_report
    from esbi.core.words import counted
    from esbi.study.folder import Study

    filters = filters_of(include, subject, question, condition, version)
    with showing_progress() as progress:
        written = write_report(Study.open(folder), out, filters, progress)
    tell(written.notices, f"Wrote a report on {counted(written.runs, 'run')} to {out}.")


@grades.command("export")
def export_grades(
    folder: StudyFolder,
    grader: Grader,
    out: NewSheet,
    include: Include = None,
    question: Question = None,
) -> None:
    """Write the answers to a spreadsheet for grading.

    The sheet does not show who gave an answer, or which terms they used.
    """
    from esbi.core.errors import StudyError
    from esbi.core.words import counted
    from esbi.study.folder import Study
    from esbi.workflows.grades import Grading

    grading = Grading(Study.open(folder), grader, filters_of(include, None, question, None))
    if not grading.answers:
        raise StudyError("There are no answers to grade.", " ".join(grading.notices), folder)
    grading.write_sheet(out)
    tell(
        grading.notices,
        f"Wrote {counted(len(grading.answers), 'answer')} to {out}. Fill in the grades, then:"
        f' esbi grades import "{folder}" "{out}" --grader "{grading.grader}"',
    )


@grades.command("import")
def import_grades(
    folder: StudyFolder,
    sheet: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="The sheet from `esbi grades export`, with its grades filled in."
        ),
    ],
    grader: Grader = "",
) -> None:
    """Store the grades from a sheet that you have filled in."""
    from esbi.study.folder import Study
    from esbi.workflows.grades import import_sheet

    study = Study.open(folder)
    say(import_sheet(study, grader, sheet).summary(study))
