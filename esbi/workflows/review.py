"""The review queue, out to a spreadsheet and back."""

import re
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import DataError, StudyError
from esbi.core.tables import Limit, Row, read_table, write_table
from esbi.core.words import content_stems, counted
from esbi.study.builds import load_build
from esbi.study.corrections import Correction, add_corrections, entry_key, read_corrections
from esbi.study.folder import Study
from esbi.terms.account import Account
from esbi.terms.review import MOST_WORDINGS, Doubt, chosen_wordings, review_queue, unsettled
from esbi.terms.sources.lists import MAX_TERM_CHARACTERS

_WORDINGS = [f"wording {number}" for number in range(1, MOST_WORDINGS + 1)]
_COLUMNS = {"entry": ["entry as printed"], "choice": ["your choice", "pick"]}
_COLUMNS |= {name: [] for name in _WORDINGS}
_LIMIT = Limit(rows=100_000, bytes=100_000_000)
_NUMBER = re.compile(r"(\d)(?:[.,]0*)?")
_AGREES = frozenset({"ok", "yes", "y", "✓", "✔"})


class Imported(NamedTuple):
    wordings: int
    waiting: int
    remarks: list[str]

    def __str__(self) -> str:
        waiting = counted(self.waiting, "entry awaits", "entries await")
        return "\n".join(
            [*self.remarks, f"Took {counted(self.wordings, 'wording')}; {waiting} review."]
        )


def _account(study: Study) -> Account:
    if not (content := load_build(study).account):
        raise StudyError("A station's copy has no index entries.", "Review the study itself.")
    return Account.from_dict(content)


def waiting_entries(study: Study) -> list[Doubt]:
    queue = review_queue(load_build(study).build, _account(study))
    return unsettled(queue, read_corrections(study.records_folder))


def export_review(study: Study, out: Path) -> int:
    """Returns the number of entries. A sheet with choices that were never imported is kept."""
    waiting = waiting_entries(study)
    if out.exists() and _unimported(study, out):
        remedy = "Import it first, or choose another name."
        raise DataError("This sheet has choices that the study lacks.", remedy, out)
    rows = (
        [
            *(doubt.entry, ""),
            *(doubt.wordings + [""] * len(_WORDINGS))[: len(_WORDINGS)],
            "" if doubt.confidence is None else round(doubt.confidence, 2),
            *(doubt.page, doubt.sentence),
        ]
        for doubt in waiting
    )
    write_table(out, ["entry", "choice", *_WORDINGS, "confidence", "page", "sentence"], rows)
    return len(waiting)


def _unimported(study: Study, sheet: Path) -> bool:
    chosen = chosen_wordings(read_corrections(study.records_folder))
    try:
        rows = read_table(sheet, _COLUMNS, ["entry", "choice"], limit=_LIMIT).rows
    except DataError as error:
        problem = "There is already a file here, and it is no review sheet."
        raise DataError(problem, "Choose another name.", sheet) from error
    return any(row["choice"] and entry_key(row["entry"]) not in chosen for row in rows)


def import_review(study: Study, sheet: Path) -> Imported:
    """Takes every choice of the sheet or, if one is faulty, none."""
    account = _account(study)
    names = [entry for entries in account.printed_entries.values() for entry in entries]
    names += [finding.entry for finding in account.findings]
    names += [each.target for each in read_corrections(study.records_folder)]
    known = {entry_key(name): name for name in names}
    offered = {entry_key(doubt.entry): doubt.wordings for doubt in waiting_entries(study)}
    table = read_table(sheet, _COLUMNS, ["entry", "choice"], limit=_LIMIT)
    chosen: dict[str, str] = {}
    remarks = list(table.remarks)
    for row in table.rows:
        key = entry_key(row["entry"])
        if not row["choice"]:
            first = row[_WORDINGS[0]]
            if first and first not in offered.get(key, [first]):
                remarks.append(f"Line {row.line}: “{first}” was not taken, as its choice is empty.")
            continue
        if key not in known:
            remedy = "Put the entry back as it was written out, or empty its choice."
            raise DataError(f"The index has no entry “{row['entry']}”.", remedy, sheet, row.line)
        wording = _wording(row, sheet)
        if chosen.setdefault(known[key], wording) != wording:
            problem = f"“{row['entry']}” has two different choices."
            raise DataError(problem, "Keep one.", sheet, row.line)
    add_corrections(study.records_folder, [Correction("reword", *pair) for pair in chosen.items()])
    return Imported(len(chosen), len(waiting_entries(study)), remarks)


def _wording(row: Row, sheet: Path) -> str:
    choice = "1" if row["choice"].lower() in _AGREES else row["choice"]
    if number := _NUMBER.fullmatch(choice):
        wording = row[f"wording {number[1]}"]
    else:
        # A note such as "unsure" must not become a term.
        stems = set(content_stems(row["entry"]))
        wording = choice if not stems or stems.intersection(content_stems(choice)) else ""
    if len(wording) > MAX_TERM_CHARACTERS:
        problem = f"The wording is over the limit of {MAX_TERM_CHARACTERS} characters."
        raise DataError(problem, "Shorten it.", sheet, row.line)
    if not wording:
        problem = f"“{row['choice']}” is no wording of “{row['entry']}”."
        remedy = (
            "Give the number of a wording in that row, or type a phrase with the entry's words."
        )
        raise DataError(problem, remedy, sheet, row.line)
    return wording
