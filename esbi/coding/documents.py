"""Documents to code: JSON Lines, a table, or a folder of text files with a section on each line."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from esbi.coding.files import COLUMNS, Spelling, read_ids, some_of, split_codes
from esbi.core.errors import DataError
from esbi.core.files import read_text
from esbi.core.folders import contents
from esbi.core.tables import read_table


class Document(NamedTuple):
    id: str
    sections: dict[str, str]
    """Its texts by field or column; those of a list, or a file's lines, are numbered from 1."""
    codes: list[str]
    file: Path
    line: int | None = None


def read_documents(paths: Sequence[Path], ids: Path | None = None) -> list[Document]:
    """All documents in the files, or those that a file of ids names."""
    documents: dict[str, Document] = {}
    for path in paths:
        before = len(documents)
        for document in _read(path):
            if not document.id or set(document.id) & set("\t\n\r"):
                problem = "The document has no id, or one with a tab or a line break."
                raise DataError(problem, "Give it a plain “id”.", document.file, document.line)
            if (first := documents.setdefault(document.id, document)) is not document:
                place = f"{first.file}, line {first.line}" if first.line else first.file
                problem = f"The id “{document.id}” is also that of a document in {place}."
                raise DataError(problem, "Change or remove one.", document.file, document.line)
        if len(documents) == before:
            raise DataError("There are no documents here.", "Check that it is complete.", path)
    if ids is None:
        return list(documents.values())
    chosen = dict.fromkeys(map(Spelling(documents), read_ids(ids)))
    if missing := [id for id in chosen if id not in documents]:
        remedy = "Remove such ids, or name the files that hold their documents."
        raise DataError(f"No document has the id {some_of(missing)}.", remedy, ids)
    return [documents[id] for id in chosen]


def texts_of(documents: Sequence[Document], sections: Sequence[str] = ()) -> list[str]:
    """Each document's chosen sections as one text; with none chosen, all of them."""
    present = list(dict.fromkeys(name for document in documents for name in document.sections))
    if not present:
        remedy = "Put it in a field or column such as “text”."
        raise DataError("No document has any text.", remedy, documents[0].file)
    chosen = list(map(Spelling(present), sections))
    if missing := [name for name in chosen if name not in present]:
        remedy = f"Choose with --section among: {', '.join(present)}."
        raise DataError(
            f"No document has the section {some_of(missing)}.", remedy, documents[0].file
        )
    return ["\n".join(d.sections.get(name, "") for name in chosen or d.sections) for d in documents]


def _read(path: Path) -> Iterator[Document]:
    if path.is_dir():
        for file in contents(path):
            if file.suffix.lower() == ".txt":
                yield Document(file.stem, _numbered(read_text(file).splitlines()), [], file)
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        for row in read_table(path, COLUMNS, ["id"]).rows:
            sections = {name: text for name, text in row.cells.items() if name not in COLUMNS}
            yield Document(row["id"], sections, split_codes(row["codes"]), path, row.line)
    else:
        for line, record in _records(path):
            yield _from_record(record, path, line)


def _records(path: Path) -> Iterator[tuple[int | None, object]]:
    text = read_text(path)
    is_list = text.lstrip().startswith("[")
    for line, part in enumerate([text] if is_list else text.split("\n"), 1):
        try:
            if is_list:
                yield from ((None, record) for record in json.loads(part))
            elif part.strip():
                yield line, json.loads(part)
        except (ValueError, RecursionError) as error:
            remedy = "Give JSON Lines, a CSV, TSV or XLSX table, or a folder of .txt files."
            at = line + getattr(error, "lineno", 1) - 1
            raise DataError("This is not valid JSON.", remedy, path, at) from error


def _from_record(record: object, path: Path, line: int | None) -> Document:
    example = 'Write it as {"id": "1", "text": "…", "codes": ["A", "B"]}.'
    if not isinstance(record, dict):
        raise DataError("A document is not a JSON object.", example, path, line)
    fields = {name.casefold(): value for name, value in record.items() if value is not None}
    id, codes = fields.pop("id", ""), fields.pop("codes", [])
    codes = split_codes(codes) if isinstance(codes, str) else codes
    if not isinstance(codes, list) or any(type(name) not in (str, int) for name in (id, *codes)):
        raise DataError("The id or the codes are not text.", example, path, line)
    parts = fields.get("sections", fields)
    parts = _numbered(parts) if isinstance(parts, list) else parts
    parts = parts if isinstance(parts, dict) else fields
    sections = {name: text for name, text in parts.items() if isinstance(text, str)}
    return Document(str(id).strip(), sections, [str(code).strip() for code in codes], path, line)


def _numbered(sections: list[str]) -> dict[str, str]:
    return {str(number): text for number, text in enumerate(sections, 1)}
