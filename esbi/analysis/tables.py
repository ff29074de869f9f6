"""Logs → tidy tables: a run at a time for export, or whole as data frames."""

import gc
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, groupby

import pandas as pd

from esbi.analysis.dictionary import TABLES, Chunk, Columns, TableSchema, as_columns
from esbi.analysis.model_inputs import blocks_taken, choices_made
from esbi.analysis.pooling import Pooled, VersionData
from esbi.analysis.run_tables import RunTables
from esbi.analysis.selection import Selection
from esbi.analysis.version_lookup import VersionLookup
from esbi.analysis.versions import Met
from esbi.core.errors import LogError, StudyError
from esbi.core.listing import Listing
from esbi.core.progress import Progress, silent
from esbi.run.roster import RosterEntry
from esbi.study.grades import read_grades

_DTYPES = {"text": "str", "integer": "int64", "number": "float64", "boolean": "bool"}
_OPTIONAL_DTYPES = _DTYPES | {"integer": "Int64", "boolean": "boolean"}


@dataclass
class Tally:
    """How many runs were read, and for each version's number the keys and lists that they met."""

    runs: int = 0
    keys: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    lists: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))


class Reader:
    """Reads the selected runs, version by version. A run that cannot be read becomes a notice."""

    def __init__(self, selection: Selection, progress: Progress = silent) -> None:
        self.selection, self._progress = selection, progress
        self.tally = Tally()
        selection.notice_records()
        self._grades = read_grades(selection.study, selection.asked)
        self._entries = sorted(selection.runs, key=self._number)
        self._listing: Listing | None = None

    def run_chunks(
        self, names: Collection[str] = TABLES, share: slice = slice(None)
    ) -> Iterator[Chunk]:
        """The named tables' rows about what the runs did."""
        entries = self._entries[share]
        for lookup, its_entries in self._lookups(entries):
            for run in self._runs(lookup, its_entries, names, len(entries)):
                yield from run.columns().items()

    def absorb(self, tally: Tally, notices: Iterable[str]) -> None:
        """Count in the runs that another reader read."""
        self.tally.runs += tally.runs
        for number in tally.keys:
            self.tally.keys[number] |= tally.keys[number]
            self.tally.lists[number] |= tally.lists[number]
        for notice in notices:
            self.selection.notice(notice)

    def build_chunks(self, names: Collection[str] = TABLES) -> Iterator[Chunk]:
        """The named tables' rows about what the runs that were read met."""
        for lookup, _ in self._lookups(self._entries):
            yield from self._build(lookup, names)

    def frames(self, names: Collection[str] = TABLES) -> dict[str, pd.DataFrame]:
        return _frames(chain(self.run_chunks(names), self.build_chunks(names)), names)

    def pooled(self, names: Collection[str] = ()) -> Iterator[Pooled]:
        """Each family of versions that has runs, with the table of runs and those named."""
        for family in self.selection.grouped.families:
            entries = [e for e in self._entries if e.stored.record.version in family.names]
            if versions := list(self._versions(entries, {"runs", *names})):
                yield Pooled(family, versions)
        # These are in no family as they cannot be read, which this says.
        known = {id for family in self.selection.grouped.families for id in family.names}
        list(self._lookups([e for e in self._entries if e.stored.record.version not in known]))

    def one_family(self, names: Collection[str] = ()) -> Pooled:
        """For a use that has no room for several."""
        if len(families := self.selection.grouped.families) > 1:
            numbers = (",".join(str(met.number) for met in each.members) for each in families)
            problem = "The runs are of versions that cannot be analysed together."
            raise StudyError(problem, f"Choose version {' or '.join(numbers)}.")
        if not (found := list(self.pooled(names))):
            raise StudyError("There are no runs to analyse.", " ".join(self.selection.notices))
        return found[0]

    def _versions(self, entries: list[RosterEntry], names: set[str]) -> Iterator[VersionData]:
        for lookup, its_entries in self._lookups(entries):
            chunks: list[Chunk] = []
            data = VersionData(lookup, {}, [], [])
            for run in self._runs(lookup, its_entries, names, len(self._entries)):
                chunks += run.columns().items()
                data.clicks += choices_made(run.entry, run.stages, self.selection, lookup)
                data.blocks += blocks_taken(run.entry, run.stages, self.selection)
            if chunks:
                data.tables = _frames([*chunks, *self._build(lookup, names)], names)
                yield data

    def _number(self, entry: RosterEntry) -> int:
        return self.selection.versions[entry.stored.record.version]

    def _lookups(
        self, entries: list[RosterEntry]
    ) -> Iterator[tuple[VersionLookup, list[RosterEntry]]]:
        for number, group in groupby(entries, self._number):
            # Every log has its own copy of the build, so a damaged one costs no other's runs.
            its_entries = list(group)
            for at, entry in enumerate(its_entries):
                try:
                    version = entry.stored.version()
                    if self._listing is None or self._listing.build.id != version.build:
                        self._listing = Listing(entry.stored.build())
                except LogError as error:
                    self._lost(entry, error)
                else:
                    met = Met(number, entry.stored.record.version, version)
                    yield VersionLookup(self.selection.study, met, self._listing), its_entries[at:]
                    break

    def _runs(
        self, lookup: VersionLookup, entries: list[RosterEntry], names: Collection[str], of: int
    ) -> Iterator[RunTables]:
        with _rare_collection():
            for entry in entries:
                self._progress("Reading the logs", self.tally.runs / of)
                try:
                    run = RunTables(entry, lookup, self.selection, self._grades, names)
                except LogError as error:
                    self._lost(entry, error)
                    continue
                self.tally.runs += 1
                self.tally.keys[lookup.number].add(entry.stored.record.answer_key)
                self.tally.lists[lookup.number] |= run.lists
                yield run

    def _lost(self, entry: RosterEntry, error: LogError) -> None:
        self.selection.notice(f"Not read: the run of “{entry.stored.record.subject}” in {error}")

    def _build(self, lookup: VersionLookup, names: Collection[str]) -> Iterator[Chunk]:
        if "questions" in names:
            selection, training = self.selection, "training" in self.selection.include
            questions = [
                question.model_dump(include={"pages", "difficulty", "seconds", "set", "passage"})
                | {"version": lookup.number, "question": question.id, "answer_key": key}
                | {"text": question.question, "reference": question.answer}
                | {"analysed_as": selection.grouped.question_name(lookup.id, question.id)}
                for key in sorted(self.tally.keys[lookup.number])
                for question, *_ in lookup.asked(key).values()
                if (not selection.questions or selection.takes_question(lookup.id, question.id))
                and (question.id or training)
            ]
            for sentence in lookup.unknown_pages:
                selection.notice(sentence)
            yield "questions", as_columns("questions", questions)
        if "terms" in names:
            yield "terms", lookup.term_columns()
        if "term_sources" in names:
            yield "term_sources", as_columns("term_sources", list(lookup.term_source_rows()))
        if "lists" in names:
            for packed in sorted(self.tally.lists[lookup.number]):
                yield "lists", lookup.list_columns(packed)


@contextmanager
def _rare_collection() -> Iterator[None]:
    """Reading makes millions of small objects, which Python would scan for cycles at every turn."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _frames(chunks: Iterable[Chunk], names: Collection[str]) -> dict[str, pd.DataFrame]:
    whole = {name: as_columns(name, []) for name in names}
    for name, columns in chunks:
        for column, values in whole[name].items():
            values += columns[column]
    return {name: frame(TABLES[name], whole.pop(name)) for name in names}


def frame(table: TableSchema, columns: Columns) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Series(
                list(columns[name]), dtype=(_OPTIONAL_DTYPES if optional else _DTYPES)[kind]
            )
            for name, kind, optional, _ in table.columns
        }
    )
