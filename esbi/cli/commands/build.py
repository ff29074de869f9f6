"""`esbi build`, `esbi terms` and `esbi review`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, say, showing_progress
from esbi.core.garbage import without_cycle_collection

app = typer.Typer()


@app.command()
def build(
    folder: StudyFolder,
    full: Annotated[
        bool, typer.Option("--full", help="List every finding, not just the first of each kind.")
    ] = False,
) -> None:
    """Read the book, and find, merge and index its terms."""
    from esbi.study.folder import Study
    from esbi.terms.account import Account
    from esbi.workflows.build import build_study

    with showing_progress() as progress, without_cycle_collection():
        built = build_study(Study.open(folder), progress)
        # Spares the exit half a second of looking through spaCy's objects for garbage.
        gc.freeze()
    print(Account.from_dict(built.account).summary(full))


@app.command()
def terms(
    folder: StudyFolder,
    source: Annotated[
        str, typer.Option(metavar="NAME", help="List only this source's terms, in its own ranking.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List the study's terms, best first."""
    from pydantic_core import to_json

    from esbi.books.fingerprint import is_current
    from esbi.study.builds import load_build
    from esbi.study.folder import Study
    from esbi.terms.listing import ranked, term_lines, term_rows

    study = Study.open(folder)
    built = load_build(study)
    with without_cycle_collection():
        if as_json:
            listed = to_json(term_rows(built, ranked(built, source))).decode() + "\n"
        else:
            listed = term_lines(built, source)
        # Spares the exit a look through all that was loaded.
        gc.freeze()
    if not is_current(study):
        say("The study has changed since it was built; `esbi build` brings its terms up to date.")
    print(listed, end="")


@app.command()
def review(
    folder: StudyFolder,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the entries to an XLSX, CSV or TSV file."),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            "--import",
            metavar="FILE",
            help="Import the choices from a sheet that you have filled in.",
        ),
    ] = None,
) -> None:
    """Review the index entries whose wording ESBI had to guess.

    The least certain come first. Use --out and --import to review them in a spreadsheet.
    """
    from esbi.core.words import counted
    from esbi.study.folder import Study
    from esbi.workflows.review import export_review, import_review, waiting_entries

    study = Study.open(folder)
    if sheet:
        imported = import_review(study, sheet)
        say(str(imported) + f' Next: esbi build "{folder}"' * bool(imported.wordings))
    if out:
        entries = counted(export_review(study, out), "entry", "entries")
        say(
            f"Wrote {entries} to {out}. Under “choice”, give a wording's number or type your own."
            f' Then: esbi review "{folder}" --import "{out}"'
        )
    if not sheet and not out:
        waiting = waiting_entries(study)
        print("".join(f"{doubt.entry}\t{doubt.wordings[0]}\n" for doubt in waiting), end="")
        say(f"{counted(len(waiting), 'entry awaits', 'entries await')} review.")
