"""What becomes of each column. One of text is shared only if it is named here."""

import json
import secrets
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from esbi.analysis.dictionary import Columns, TableSchema
from esbi.analysis.plan.rules import BY_RULE, SCREENED_OUT
from esbi.analysis.sharing.typed import TYPED_COLUMNS, cells, text_id

EXTRAS = {
    "dates": {"runs": "started", "events": "utc"},
    "book-text": {"contexts": "sentence", "questions": "reference passage"},
}
"""What is shared only on request: for each table, its columns."""

_STUDYS_OWN = {
    "runs": "version_id answer_key conditions stage front_end ended_by",
    "answers": "outcome",
    "searches": "list",
    "clicks": "text sources",
    "links": "kind entry text",
    "exposures": "text sources",
    "contexts": "page sources",
    "pages": "page",
    "questionnaires": "when item kind text",
    "events": "kind stage",
    "questions": "answer_key text pages set analysed_as",
    "terms": "text head sources",
    "term_sources": "source",
    "lists": "list",
    "choices": "text",
    "ratings": "item",
}
_EVERYWHERE = ("mode", "condition", "question", "interface")
_REPLACED = {
    "run": "A random id of the run, made for this data set.",
    "person": "A random id of the subject, made for this data set.",
    "grader": "A random id of the grader, made for this data set.",
    "exclusion": "The rule that excluded the run, or that the experimenter did; empty if kept.",
    "data": "The event's details as JSON, without any text that was typed or read.",
}
_EVENT_WORDS = ("stage", "outcome", "limit", "by", "after", "label", "list")
"""The keys of events whose text is ESBI's own. Of the others only numbers and truths stay."""
_OF_THE_DEVICE = ("width", "height", "least_width", "least_height", "wall_seconds")
"""An odd size of window, or a clock's error, could tell one computer from the rest."""


class Mask:
    def __init__(self, extras: Collection[str], approved: Mapping[str, str]) -> None:
        """`approved` is what `typed.read_sheet` returns."""
        self._extras, self._approved = extras, approved
        self._ids: dict[tuple[str, str], str] = {}
        self.withheld: set[str] = set()
        """The ids of the typed texts that were left out."""

    def schema(self, name: str, table: TableSchema) -> TableSchema:
        kept = {*_EVERYWHERE, *_REPLACED, *_STUDYS_OWN.get(name, "").split()}
        kept.update(*(EXTRAS[extra].get(name, "").split() for extra in self._extras))
        columns = []
        for column in table.columns:
            if column.name == TYPED_COLUMNS.get(name):
                more = " What a subject typed is empty, unless the experimenter read and passed it."
                columns.append(column._replace(meaning=column.meaning + more))
            elif column.name not in _OF_THE_DEVICE and (
                column.type != "text" or column.name in kept
            ):
                columns.append(column._replace(meaning=_REPLACED.get(column.name, column.meaning)))
        return TableSchema(table.about, columns)

    def rows(self, name: str, columns: Columns) -> Columns:
        """Still with the columns that `schema` lacks."""
        masked = dict(columns)
        for kind in masked.keys() & {"run", "person", "grader"}:
            masked[kind] = [self._new_id(kind, old) for old in columns[kind]]
        if name in TYPED_COLUMNS:
            masked[TYPED_COLUMNS[name]] = self._typed(cells(name, columns))
        if name == "runs":
            masked["exclusion"] = list(map(_exclusion, columns["exclusion"]))
        if name == "events":
            masked["data"] = list(map(_details, columns["data"]))
        return masked

    def _new_id(self, kind: str, old: str) -> str:
        if (kind, old) not in self._ids:
            self._ids[kind, old] = f"{kind}-{secrets.token_hex(6)}"
        return self._ids[kind, old]

    def _typed(self, found: Iterable[tuple[str, bool]]) -> list[str]:
        shared = []
        for text, typed in found:
            shared.append(self._approved.get(text_id(text), "") if typed else text)
            if typed and not shared[-1]:
                self.withheld.add(text_id(text))
        return shared


def _exclusion(reason: str) -> str:
    """An experimenter's reason may name someone."""
    return reason if reason in ("", SCREENED_OUT, *BY_RULE.values()) else "By the experimenter."


def _is_wordless(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_wordless, value))
    return value is None or isinstance(value, int | float)


@lru_cache(50_000)
def _details(data: str) -> str:
    details: dict[str, Any] = json.loads(data)
    return json.dumps(
        {
            key: value
            for key, value in details.items()
            if key not in _OF_THE_DEVICE and (key in _EVENT_WORDS or _is_wordless(value))
        },
        ensure_ascii=False,
    )
