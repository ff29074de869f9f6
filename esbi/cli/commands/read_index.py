"""`esbi read-index`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("read-index")
def read_index(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A book, a book's folder or an index file.")
    ],
) -> None:
    """Print the index of a book or an index file.

    The result is TSV with the columns heading, subheading, locators and see. It can be
    corrected in a spreadsheet and given to `esbi new --index`.
    """
    from esbi.books.printed_index.table import index_as_tsv
    from esbi.books.reading import read_index_with_remarks
    from esbi.cli.console import say

    entries, remarks = read_index_with_remarks(file)
    print(index_as_tsv(entries), end="")
    for remark in remarks:
        say(remark)
