"""`esbi text`."""

import typer

from esbi.cli.console import AsJson, StudyFolder, print_json, say

app = typer.Typer()


@app.command()
def text(folder: StudyFolder, as_json: AsJson = False) -> None:
    """Print all that subjects can read, page by page."""
    from esbi.books.cache import study_book
    from esbi.books.fingerprint import book_digest, is_current
    from esbi.study.builds import load_build
    from esbi.study.folder import Study

    study = Study.open(folder)
    if is_current(study):
        book = load_build(study).build.book
    else:
        study.require_build_inputs()
        book = study_book(study, book_digest(study))
        say("This is the text that the next `esbi build` will give subjects.")
    pages = [
        (page.label, book.text[slice(*book.page_span(number))].strip())
        for number, page in enumerate(book.pages)
    ]
    if as_json:
        # Pictures are left out, and a table is shown as rows of text.
        print_json(
            [{"page": page, "text": text, "figures": 0, "tables": 0} for page, text in pages]
        )
    else:
        print("\n\n".join(f"--- Page {page} ---\n{text}" for page, text in pages))
