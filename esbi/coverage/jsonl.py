"""Corpora, and systems' summaries for them, in JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from esbi.core.errors import DataError
from esbi.core.files import read_text
from esbi.coverage.corpus import FULL, IDEAL, RANDOM, Corpus, Record, SourceDocument

_REFERENCE_FIELDS = ("reference", "abstractive")
_SUMMARY_FIELDS = ("summary", "extractive", "answer", "text")
_MAX_GRADE = 1e12
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_BLANKS = re.compile(r"\s*")


class _Malformed(Exception):
    """A problem and its remedy, which the caller places in the file."""


def read_jsonl(
    path: Path, corpus: Corpus, reference_field: str = "", summary_fields: Sequence[str] = ()
) -> None:
    """Add the file's records to the corpus."""
    references = [reference_field] if reference_field else _REFERENCE_FIELDS
    for line, fields in _objects(path):
        try:
            reference = next((name for name in references if name.lower() in fields), None)
            if reference is None:
                remedy = "Add it, or name the reference's field with --reference."
                raise _Malformed(f"The record has no “{references[0]}”.", remedy)
            id = str(fields.get("id", line))
            record = Record(id, _text(fields[reference.lower()], reference), path, line)
            record.sources = _sources(fields.get("sources"))
            names = [name for name in summary_fields or _SUMMARY_FIELDS if name != reference]
            record.summaries = _summaries(fields, names, record.sources)
            record.grade = _grade(fields.get("score"))
            if not record.sources and not record.summaries:
                remedy = "Add “sources” or “summary”, or name the text's field with --summary."
                raise _Malformed("The record has no text to score.", remedy)
        except _Malformed as fault:
            raise DataError(fault.args[0], fault.args[1], path, line) from None
        corpus.records.append(record)


def read_summaries(path: Path, corpus: Corpus) -> None:
    """Add a kind of text, named after the file. Lines with the same id are joined."""
    name = path.stem
    if name in (FULL, IDEAL, RANDOM) or any(name in r.summaries for r in corpus.records):
        raise DataError(f"There is already a kind of text “{name}”.", "Rename the file.", path)
    records: dict[str, list[Record]] = {}
    for record in corpus.records:
        records.setdefault(record.id, []).append(record)
    for line, fields in _objects(path):
        if "id" not in fields or not isinstance(fields.get("text"), str):
            raise DataError("The record lacks an “id” or a “text”.", "Give it both.", path, line)
        match records.get(str(fields["id"]), []):
            case [record]:
                earlier = record.summaries.get(name, "")
                record.summaries[name] = f"{earlier}\n\n{_text(fields['text'], 'text')}"
            case []:
                corpus.omissions[f"summaries in {path.name} whose id no scored answer has"] += 1
            case _:
                problem = f"Several of the corpus's records have the id “{fields['id']}”."
                raise DataError(problem, "Give each its own.", path, line)


def _objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line and its keys in lower case. It may be indented over several."""
    text, decoder = read_text(path).rstrip(), json.JSONDecoder()
    if not text:
        raise DataError("The file is empty.", "Write one JSON object a line.", path)
    start, end, line = 0, 0, 1
    while blanks := end < len(text) and _BLANKS.match(text, end):
        line += text.count("\n", start, blanks.end())
        start = blanks.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = f"The record is not valid JSON ({getattr(error, 'msg', 'it is too big')})."
            raise DataError(problem, "Write one JSON object a line.", path, line) from None
        for fields in value if isinstance(value, list) else [value]:
            if not isinstance(fields, dict):
                raise DataError("The record is not an object.", "Write it as {…}.", path, line)
            yield line, _lowered(fields)


def _lowered(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in fields.items()}


def _text(value: object, name: str) -> str:
    pieces = [] if value is None else value if isinstance(value, list) else [value]
    if not all(type(piece) in (str, int, float) for piece in pieces):
        raise _Malformed(f"“{name}” is not text.", "Make it a string or a list of strings.")
    return _LINE_BREAK.sub("\n", "\n\n".join(map(str, pieces)))


def _sources(value: object) -> list[SourceDocument]:
    sources = []
    for item in [] if value is None else value if isinstance(value, list) else [value]:
        fields = _lowered(item) if isinstance(item, dict) else {"text": item}
        if not isinstance(fields.get("text"), str):
            remedy = 'Write each source as a string, or as {"text": …}.'
            raise _Malformed("One of the “sources” has no text.", remedy)
        sources.append(
            SourceDocument(*(_text(fields.get(name), name) for name in SourceDocument._fields))
        )
    return sources


def _summaries(
    fields: dict[str, Any], names: list[str], sources: list[SourceDocument]
) -> dict[str, str]:
    named = fields.get("summaries") or {}
    if not isinstance(named, dict):
        raise _Malformed("“summaries” is not an object.", 'Write it as {"name": "text", …}.')
    given = {name: fields[name.lower()] for name in names if name.lower() in fields} | named
    if own := [source.summary for source in sources if source.summary]:
        given.setdefault("source summaries", own)
    for name in (FULL, IDEAL, RANDOM):
        if sources and name in given:
            raise _Malformed(f"“{name}” is ESBI's name for a text of the sources.", "Use another.")
    return {name: _text(value, name) for name, value in given.items() if value is not None}


def _grade(value: Any) -> float | None:
    if value in (None, ""):
        return None
    try:
        if abs(grade := float(value)) < _MAX_GRADE:
            return grade
    except (TypeError, ValueError, OverflowError):
        pass
    raise _Malformed("“score” is not a grade.", "Make it a number such as 3.5, or null.")
