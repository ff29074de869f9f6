"""Making a study, and looking into it."""

from pathlib import Path
from typing import Annotated

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say, showing_progress

app = typer.Typer()


@app.command()
def new(
    folder: StudyFolder,
    book: Annotated[Path, typer.Option(help="The book: a file, or a folder of chapters.")],
    index: Annotated[
        Path | None, typer.Option(help="Its index, if that is a separate file.")
    ] = None,
    questions: Annotated[Path | None, typer.Option(help="Questions in CSV, TSV or XLSX.")] = None,
) -> None:
    """Make a study from a book."""
    from esbi.study.questions import question_remarks
    from esbi.workflows.new import new_study

    with showing_progress() as progress:
        study = new_study(folder, book, index, questions, progress=progress)
    for remark in question_remarks(questions) if questions else ():
        say(remark)
    sources = study.settings.terms.sources
    if "HUM" not in sources:
        say("No index was found in the book. To add one, set book.index and HUM in study.toml.")
    say(f'Made {folder} with the sources {", ".join(sources)}. Next: esbi build "{folder}"')


@app.command()
def questions(folder: StudyFolder, as_json: AsJson = False) -> None:
    """Print the questions as ESBI reads them."""
    from esbi.study.folder import Study
    from esbi.study.questions import question_remarks

    study = Study.open(folder)
    found = study.questions()
    for remark in question_remarks(study.questions_file):
        say(remark)
    if as_json:
        print_json(
            [question.model_dump(include={"id", "question", "answer"}) for question in found]
        )
        return
    for question in found:
        print(question.id, " ".join(question.question.split()), sep="\t")


@app.command(context_settings={"ignore_unknown_options": True})
def search(
    folder: StudyFolder,
    text: Annotated[str, typer.Argument(help="Words that must all be in a term.")],
    substring: Annotated[bool, typer.Option("--substring", help="Match parts of words.")] = False,
    case_sensitive: Annotated[
        bool, typer.Option("--case-sensitive", help="Match letter case.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Search the terms as a subject would.

    This prints each head, with its terms indented under it.
    """
    from esbi.search.finder import TermFinder
    from esbi.search.query import Query
    from esbi.study.builds import load_build
    from esbi.study.folder import Study
    from esbi.terms.listing import term_rows

    built = load_build(Study.open(folder))
    finder, query = TermFinder(built.build), Query(text, substring, case_sensitive)
    build, listing = finder.build, finder.listing
    terms = finder.search(query, build.sources)
    if as_json:
        print_json(term_rows(built, terms.tolist()))
        return
    for row in listing.rows(terms):
        print(f"{'' if listing.is_head(row) else '    '}{listing.text(row)}")
    if not len(terms):
        say("No term matches.")
        if near := finder.near_spellings(query, build.sources):
            say(f"Near spellings: {'; '.join(near)}")
