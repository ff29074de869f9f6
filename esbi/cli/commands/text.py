"""`esbi text`."""

from collections import Counter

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
        {"page": page.label, "text": book.page_text(n).strip()} for n, page in enumerate(book.pages)
    ]
    figures = Counter(book.page_at(picture.at) for picture in book.layout.pictures if picture.file)
    tables = Counter(
        page
        for grid in book.layout.grids
        for page in range(book.page_at(grid.start), book.page_at(grid.end - 1) + 1)
    )
    if as_json:
        print_json(
            [page | {"figures": figures[n], "tables": tables[n]} for n, page in enumerate(pages)]
        )
    else:
        print("\n\n".join(f"--- Page {page['page']} ---\n{page['text']}" for page in pages))
