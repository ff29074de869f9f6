"""Micro precision, recall and F, counted as the shared task's scorer counts them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from esbi.coding.files import Annotations, Spelling, read_annotations, read_ids, some_of
from esbi.core.errors import DataError
from esbi.vocabulary import Vocabulary

Outcome = Literal["tp", "fp", "fn"]
Coded = Mapping[str, Collection[str]]


class Score(NamedTuple):
    tp: int = 0
    fp: int = 0
    fn: int = 0

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def f(self) -> float:
        return 2 * self.tp / max(2 * self.tp + self.fp + self.fn, 1)

    def figures(self) -> dict[str, float]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f": self.f}


def outcomes(gold: Coded, run: Coded, ids: Sequence[str]) -> Iterator[tuple[str, str, Outcome]]:
    """The id, the code and the outcome of every code that either side gives these documents."""
    for id in ids:
        right, given = set(gold.get(id, ())), set(run.get(id, ()))
        for code in sorted(right | given):
            yield id, code, "fp" if code not in right else "tp" if code in given else "fn"


def score(gold: Coded, run: Coded, ids: Sequence[str]) -> Score:
    return Score(**Counter[str](outcome for _, _, outcome in outcomes(gold, run, ids)))


def score_by_level(
    gold: Coded, run: Coded, ids: Sequence[str], vocabulary: Vocabulary
) -> dict[int | None, Score]:
    """Level 1 is the top. Codes that the vocabulary lacks come last, under None."""
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    for _, code, outcome in outcomes(gold, run, ids):
        counts[vocabulary.depth(code) + 1 if code in vocabulary else None][outcome] += 1
    levels = sorted(counts, key=lambda level: (level is None, level))
    return {level: Score(**counts[level]) for level in levels}


@dataclass(frozen=True)
class Comparison:
    """Gold codes and some runs, with ids and codes spelt alike."""

    ids: list[str]
    gold: Annotations
    runs: dict[str, Annotations]
    """By the file's name, or by its path where names repeat."""
    remarks: list[str]

    @classmethod
    def read(
        cls,
        gold_file: Path,
        run_files: Sequence[Path],
        ids_file: Path,
        vocabulary: Vocabulary | None,
    ) -> "Comparison":
        ids = read_ids(ids_file)
        scored, remarks = set(ids), []
        gold = _respelt(gold_file, Spelling(ids), Spelling(vocabulary or ()))
        if scored.isdisjoint(gold):
            remedy = "Check that the gold file and the ids are of the same documents."
            raise DataError(f"None of the ids in {ids_file} is here.", remedy, gold_file)
        codes = Spelling([*(vocabulary or ()), *(code for its in gold.values() for code in its)])
        names = Counter(file.name for file in run_files)
        runs = {}
        for file in run_files:
            run = _respelt(file, Spelling(ids), codes)
            runs[file.name if names[file.name] == 1 else str(file)] = run
            if run and scored.isdisjoint(run):
                remedy = f"It has {some_of(run)}; check that these are the same documents."
                raise DataError(f"None of the ids in {ids_file} is here.", remedy, file)
            if not run:
                remarks.append(f"{file} is empty, so every gold code counts as missed.")
            if others := [id for id in run if id not in scored]:
                remarks.append(f"{file}: not among the ids, so not scored: {some_of(others)}.")
        if vocabulary:
            met = (c for coded in (gold, *runs.values()) for id in ids for c in coded.get(id, ()))
            if unknown := sorted({code for code in met if code not in vocabulary}):
                remarks.append(f"Scored, but not in the vocabulary: {some_of(unknown)}.")
        return cls(ids, gold, runs, remarks)


def _respelt(path: Path, ids: Spelling, codes: Spelling) -> Annotations:
    respelt: Annotations = {}
    for id, its in read_annotations(path).items():
        if ids(id) in respelt:
            problem = f"The id “{ids(id)}” is on two lines, in different letter case."
            raise DataError(problem, "Put a document's codes on one line.", path)
        respelt[ids(id)] = list(dict.fromkeys(map(codes, its)))
    return respelt
