"""`esbi build` and `esbi terms`."""

import gc
from typing import Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say, showing_progress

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

    with showing_progress() as progress:
        built = build_study(Study.open(folder), progress)
    # Spares the exit half a second of looking through spaCy's objects for garbage.
    gc.freeze()
    print(Account.from_dict(built.account).summary(full))


@app.command()
def terms(
    folder: StudyFolder,
    source: Annotated[
        str, typer.Option(metavar="NAME", help="Only this source's terms, in its own ranking.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List the study's terms, best first."""
    from esbi.books.fingerprint import is_current
    from esbi.study.builds import load_build
    from esbi.study.folder import Study
    from esbi.terms.listing import describe, ranked

    study = Study.open(folder)
    build = load_build(study).build
    numbers = ranked(build, source)
    if not is_current(study):
        say("The study has changed since it was built; `esbi build` brings its terms up to date.")
    if as_json:
        print_json([describe(build, number) for number in numbers])
    else:
        print("".join(f"{build.terms[number].text}\n" for number in numbers), end="")
