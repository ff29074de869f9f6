"""`esbi make-index` and `esbi evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import (
    AsJson,
    OutFile,
    StudyFolder,
    print_json,
    say,
    showing_progress,
)

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    TSV = "tsv"
    HTML = "html"


_BY_SUFFIX = {".tsv": Format.TSV, ".html": Format.HTML, ".htm": Format.HTML}


@app.command("make-index")
def make_index(
    book: Annotated[Path, typer.Argument(metavar="BOOK", help="The book's file or folder.")],
    ranked: Annotated[
        bool, typer.Option("--ranked", help="List every candidate topic instead, best first.")
    ] = False,
    headings: Annotated[
        int | None,
        typer.Option(
            "--headings",
            "--length",
            min=1,
            metavar="N",
            help="The number of headings. By default, it suits the book's length.",
        ),
    ] = None,
    selective: Annotated[
        bool, typer.Option("--selective", help="Cite only the likeliest pages.")
    ] = False,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="By default, the format follows from the name of --out, or is text.",
        ),
    ] = None,
    out: OutFile = None,
) -> None:
    """Make a back-of-the-book index of an English book.

    It has sub-entries, page ranges and cross-references, and is a first draft for an author
    to edit. The book's own index is not used.
    """
    from esbi.core.errors import DataError
    from esbi.core.files import write_text
    from esbi.workflows import make_index as workflow

    if ranked and form not in (None, Format.TEXT):
        raise typer.BadParameter("--ranked gives a plain list; leave --format out.")
    if out and out.exists() and book.exists() and out.samefile(book):
        raise DataError("The index would overwrite the book.", "Give --out another name.", out)
    remark = ""
    with showing_progress() as progress:
        if ranked:
            lines = workflow.ranked_headings(book, progress)[:headings]
            result = "".join(f"{line}\n" for line in lines)
        else:
            index = workflow.make_index(book, headings or 0, selective, progress)
            form = form or _BY_SUFFIX.get(out.suffix.lower() if out else "", Format.TEXT)
            result = {Format.TEXT: index.text, Format.TSV: index.tsv, Format.HTML: index.html}[
                form
            ]()
            if not index.book.printed_pages:
                remark = (
                    "The book has no page numbers, so the index numbers page-sized stretches of"
                    " its text."
                )
    if out:
        write_text(out, result)
        say(f"Wrote {out}.")
    else:
        print(result, end="")
    if remark:
        say(remark)


@app.command()
def evaluate(
    study: StudyFolder,
    missed: Annotated[
        bool, typer.Option("--missed", help="List all that each source missed, not a sample.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score each source's terms against the book's own index."""
    from esbi.books.fingerprint import is_current
    from esbi.study.folder import Study
    from esbi.workflows.evaluate import evaluate_study

    opened = Study.open(study)
    with showing_progress() as progress:
        scores = evaluate_study(opened, progress)
    if not is_current(opened):
        say("The study has changed since it was built: these scores are the last build's.")
    if as_json:
        print_json(scores.to_dict())
    else:
        print(scores.summary(missed))
