"""The files of a Psych-DS data set."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from esbi.analysis.dictionary import DICTIONARY, Chunk, TableSchema, dictionary_columns
from esbi.analysis.line_formats import CsvLines


def data_file(table: str) -> str:
    """A value in a file's name may hold only letters and digits."""
    return f"data/description-{table.replace('_', '')}_data.csv"


def write_tables(folder: Path, tables: Mapping[str, TableSchema], chunks: Iterable[Chunk]) -> None:
    """Only the columns that `tables` names are written."""
    (folder / "data").mkdir()
    files = {name: data_file(name) for name in tables} | {"dictionary": "dictionary.csv"}
    lines = {name: CsvLines(each) for name, each in {**tables, "dictionary": DICTIONARY}.items()}
    with ExitStack() as stack:
        opened = {name: stack.enter_context((folder / files[name]).open("wb")) for name in files}
        for name, file in opened.items():
            # R would take a byte-order mark for part of the first column's name.
            file.write(lines[name].header.removeprefix("\ufeff").encode())
        for name, columns in chunks:
            opened[name].write(lines[name].of(columns).encode())
        opened["dictionary"].write(lines["dictionary"].of(dictionary_columns(tables)).encode())


def description(name: str, about: str, tables: Mapping[str, TableSchema]) -> str:
    """The text of dataset_description.json. A name may mean another thing in each table."""
    meanings: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for table, schema in tables.items():
        for column in schema.columns:
            meanings[column.name][column.meaning].append(table)
    variables = [
        {
            "@type": "PropertyValue",
            "name": column,
            "description": " ".join(f"In {', '.join(where)}: {text}" for text, where in of.items()),
        }
        for column, of in meanings.items()
    ]
    content = {"@context": "https://schema.org/", "@type": "Dataset", "name": name}
    return json.dumps(
        content | {"description": about, "variableMeasured": variables},
        ensure_ascii=False,
        indent=1,
    )
