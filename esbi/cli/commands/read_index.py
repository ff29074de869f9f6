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
    out: Annotated[
        Path | None, typer.Option(help="Write it to this TSV, CSV or XLSX file instead.")
    ] = None,
) -> None:
    """Print the index of a book or an index file.

    The result is TSV with the columns heading, subheading, locators and see. It can be
    corrected in a spreadsheet and given to `esbi new --index`.
    """
    from esbi.books.audit.index import in_entries
    from esbi.books.printed_index.table import index_as_tsv, is_table, write_index
    from esbi.books.reading import read_index_with_remarks
    from esbi.cli.console import say
    from esbi.core.errors import BookError

    if out and (out.is_dir() or (out.exists() and file.exists() and out.samefile(file))):
        problem = "This is a folder." if out.is_dir() else "This is the file that is to be read."
        raise BookError(problem, "Give --out the name of a new file.", out)
    entries, remarks = read_index_with_remarks(file)
    if out:
        write_index(out, entries)
    else:
        print(index_as_tsv(entries), end="")
    for remark in [
        *remarks,
        *(found.problem for found in in_entries([] if is_table(file) else entries)),
    ]:
        say(remark)
