"""An expert's check of the codes on which a run and the gold file disagree."""

import random
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from esbi.coding.files import Annotations, Spelling, read_annotations, some_of, write_annotations
from esbi.coding.scoring import Comparison, outcomes
from esbi.core.errors import DataError
from esbi.core.tables import read_table, write_table
from esbi.vocabulary import Vocabulary

_VERDICT = "applies (yes/no)"
_COLUMNS = {"id": ("document",), "code": (), _VERDICT: ("applies", "verdict")}
_ANSWERS = {
    **dict.fromkeys("yes y true 1 ja j si sí oui".split(), True),
    **dict.fromkeys("no n false 0 nein non".split(), False),
    **dict.fromkeys(["", "?"]),
}
_LONGEST_CELL = 32_000


class Verdict(NamedTuple):
    id: str
    code: str
    applies: bool | None
    """None if the expert left it open."""
    line: int


class Correction(NamedTuple):
    gold: Annotations
    added: int
    removed: int


def draw_sample(comparison: Comparison, size: int, seed: int) -> list[tuple[str, str]]:
    """For each run, `size` documents with their false positives and as many with their misses.

    The pairs of an id and a code are in an order that does not tell which is which.
    """
    chance = random.Random(seed)
    sample: dict[str, set[str]] = defaultdict(set)
    for run in comparison.runs.values():
        errors: dict[str, dict[str, list[str]]] = {"fp": {}, "fn": {}}
        for id, code, outcome in outcomes(comparison.gold, run, sorted(comparison.ids)):
            if outcome != "tp":
                errors[outcome].setdefault(id, []).append(code)
        for by_id in errors.values():
            for id in chance.sample(list(by_id), min(size, len(by_id))):
                sample[id].update(by_id[id])
    ids = chance.sample(list(sample), len(sample))
    return [(id, code) for id in ids for code in sorted(sample[id])]


def write_sheet(
    path: Path,
    sample: list[tuple[str, str]],
    texts: Mapping[str, str] | None,
    vocabulary: Vocabulary | None,
) -> None:
    if path.exists():
        raise DataError("The file exists, and may hold verdicts.", "Choose another --out.", path)
    if not sample:
        raise DataError("The predictions agree with the gold file.", "There is nothing to review.")
    if texts is not None and (missing := sorted({id for id, _ in sample if id not in texts})):
        remedy = "Name with --documents the files that hold these ids."
        raise DataError(f"No document has the id {some_of(missing)}.", remedy)
    rows = []
    for id, code in sample:
        label = vocabulary[code].label if vocabulary and code in vocabulary else ""
        text = texts[id] if texts else ""
        shown = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} […]"
        rows.append([id, code, label, "", "", shown])
    write_table(path, ["id", "code", "label", _VERDICT, "comment", "text"], rows)


def read_verdicts(path: Path, comparison: Comparison) -> list[Verdict]:
    """Every row must be about a code that the gold file or a run gives that document."""
    spelt, scored = Spelling(comparison.ids), set(comparison.ids)
    verdicts = []
    for row in read_table(path, _COLUMNS, list(_COLUMNS)).rows:
        id, answer = spelt(row["id"]), row[_VERDICT].casefold().rstrip(".")
        if id not in scored:
            remedy = "Restore it as it was drawn; a spreadsheet may have dropped leading zeros."
            raise DataError(f"“{id}” is not among the ids.", remedy, path, row.line)
        codes = [
            c for coded in (comparison.gold, *comparison.runs.values()) for c in coded.get(id, ())
        ]
        if (code := Spelling(codes)(row["code"])) not in codes:
            problem = f"Neither the gold file nor a run gives document {id} the code “{code}”."
            remedy = "Restore the code, or name the files that the sample was drawn from."
            raise DataError(problem, remedy, path, row.line)
        if answer not in _ANSWERS:
            remedy = "Write yes if the code applies to the text, no if not, or nothing."
            raise DataError(f"“{row[_VERDICT]}” is not a verdict.", remedy, path, row.line)
        verdicts.append(Verdict(id, code, _ANSWERS[answer], row.line))
    if all(verdict.applies is None for verdict in verdicts):
        raise DataError("No row has a verdict.", f"Fill in the column “{_VERDICT}”.", path)
    return verdicts


def correct(
    gold: Annotations, verdicts: list[Verdict], vocabulary: Vocabulary | None, sheet: Path
) -> Correction:
    """A code that applies brings its ancestors; one that does not takes those below it along."""

    def lineage(code: str) -> list[str]:
        return [code, *vocabulary.ancestors(code)] if vocabulary and code in vocabulary else [code]

    corrected = {id: list(codes) for id, codes in gold.items()}
    denied = {(v.id, v.code): v.line for v in verdicts if v.applies is False}
    for id, code, applies, line in verdicts:
        for implied in lineage(code) if applies else ():
            if (id, implied) in denied:
                problem = f"“{code}” applies, yet line {denied[id, implied]} denies “{implied}”."
                raise DataError(problem, "Change one of the two verdicts.", sheet, line)
            if implied not in corrected.setdefault(id, []):
                corrected[id].append(implied)
    kept = {
        id: [code for code in codes if not any((id, above) in denied for above in lineage(code))]
        for id, codes in corrected.items()
    }
    before, most, after = (sum(map(len, coded.values())) for coded in (gold, corrected, kept))
    return Correction(kept, most - before, most - after)


def save_corrected(corrected: Annotations, gold_file: Path, path: Path | None = None) -> Path:
    """Never replaces other content, which may be the original or an earlier correction."""
    path = path or gold_file.with_name(f"{gold_file.stem}.corrected.txt")
    if not path.exists():
        write_annotations(path, corrected)
    elif read_annotations(path) != corrected:
        raise DataError("The file exists, with other codes.", "Choose another --out.", path)
    return path
