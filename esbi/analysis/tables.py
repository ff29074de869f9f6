"""Logs → tidy tables: a run at a time for export, or whole as data frames."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from esbi.analysis.dictionary import TABLES, Columns, Table, as_columns
from esbi.analysis.edition import Edition
from esbi.analysis.run_tables import CHOICES, RunTables
from esbi.analysis.selection import Selection
from esbi.analysis.stats.choices import Click, choices_frame
from esbi.core.errors import LogError
from esbi.core.listing import Listing
from esbi.core.progress import Progress, silent
from esbi.run.roster import RosterEntry
from esbi.study.grades import read_grades

Chunk = tuple[str, Columns]
"""A table's name, and some of its rows."""

_DTYPES = {"text": "str", "integer": "int64", "number": "float64", "boolean": "bool"}
_OPTIONAL_DTYPES = _DTYPES | {"integer": "Int64", "boolean": "boolean"}


@dataclass
class VersionData:
    """What the subjects of one version did."""

    edition: Edition
    tables: dict[str, pd.DataFrame]
    clicks: list[Click]

    def choices(self, browse: bool = False) -> pd.DataFrame:
        """The choice model's frame, of searches or of Browse."""
        clicks = (click for click in self.clicks if bool(click.query) != browse)
        return choices_frame(clicks, self.edition.material.sources)


class Reader:
    """Reads each selected run once. A run that cannot be read becomes a notice."""

    def __init__(self, selection: Selection, progress: Progress = silent) -> None:
        self._selection, self._progress = selection, progress
        self._grades = read_grades(selection.study)
        self.runs_read = 0

    def chunks(self, names: Collection[str] = TABLES) -> Iterator[Chunk]:
        """At least the named tables' rows."""
        for edition, entries in self._editions():
            yield from self._chunks(edition, entries, names, [])

    def frames(self, names: Collection[str] = TABLES) -> dict[str, pd.DataFrame]:
        return _frames(self.chunks(names), names)

    def versions(self, names: Collection[str] = ()) -> Iterator[VersionData]:
        """Each version that has runs, with the table of runs and those named."""
        for edition, entries in self._editions():
            clicks: list[Click] = []
            chunks = self._chunks(edition, entries, {CHOICES, *names}, clicks)
            tables = _frames(chunks, {"runs", *names})
            if len(tables["runs"]):
                yield VersionData(edition, tables, clicks)

    def _editions(self) -> Iterator[tuple[Edition, list[RosterEntry]]]:
        by_version = defaultdict(list)
        for entry in self._selection.runs:
            by_version[self._selection.versions[entry.stored.record.version]].append(entry)
        listing = None
        for number, entries in sorted(by_version.items()):
            # Every log has its own copy of the material, so a damaged one costs no other's runs.
            for at, entry in enumerate(entries):
                try:
                    version = entry.stored.version()
                    if listing is None or listing.material.id != version.build:
                        listing = Listing(entry.stored.material())
                except LogError as error:
                    self._lost(entry, error)
                else:
                    yield Edition(self._selection.study, number, version, listing), entries[at:]
                    break

    def _chunks(
        self,
        edition: Edition,
        entries: list[RosterEntry],
        names: Collection[str],
        clicks: list[Click],
    ) -> Iterator[Chunk]:
        """Adds to `clicks` as it goes, if `names` has CHOICES."""
        for entry in entries:
            self._progress("Reading the logs", self.runs_read / len(self._selection.runs))
            try:
                run = RunTables(entry, edition, self._selection, self._grades, names)
            except LogError as error:
                self._lost(entry, error)
                continue
            self.runs_read += 1
            clicks += run.choices
            yield from run.columns().items()
        yield from self._material(edition, names)

    def _lost(self, entry: RosterEntry, error: LogError) -> None:
        self._selection.notice(f"Not read: the run of “{entry.stored.record.subject}” in {error}")

    def _material(self, edition: Edition, names: Collection[str]) -> Iterator[Chunk]:
        taken = self._selection.questions
        questions = [
            question.model_dump(include={"pages", "difficulty", "seconds", "set"})
            | {"version": edition.number, "question": question.id, "answer_key": key}
            | {"text": question.question, "reference": question.answer}
            for key, asked in edition.keys.items()
            for question, _ in asked.values()
            if (not taken or question.id in taken)
            and (question.id or "training" in self._selection.include)
        ]
        yield "questions", as_columns("questions", questions)
        if "terms" in names:
            yield "terms", edition.term_columns()
        if "term_sources" in names:
            yield "term_sources", as_columns("term_sources", list(edition.term_source_rows()))
        if "lists" in names:
            yield from (("lists", columns) for columns in edition.list_columns())


def _frames(chunks: Iterable[Chunk], names: Collection[str]) -> dict[str, pd.DataFrame]:
    whole = {name: as_columns(name, []) for name in names}
    for name, columns in chunks:
        for column, values in whole.get(name, {}).items():
            values += columns[column]
    return {name: frame(TABLES[name], whole.pop(name)) for name in names}


def frame(table: Table, columns: Columns) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Series(columns[name], dtype=(_OPTIONAL_DTYPES if optional else _DTYPES)[kind])
            for name, kind, optional, _ in table.columns
        }
    )
