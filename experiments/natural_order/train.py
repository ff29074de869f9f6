"""Train the wording model, and write its files in resources/natural_order.

    python -m experiments.natural_order.train DATA_FOLDER CACHE_FOLDER

It needs PyTorch. Only the books in `labels/training` are used, for the table of English too.
The confidence is calibrated on authors whom a model has not met, by cross-validation.
"""

import argparse
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from esbi.core.files import resource
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.human.natural_order import ranking
from esbi.terms.sources.human.natural_order.attestation import Attestation
from esbi.terms.sources.human.natural_order.confidence import by_confidence, signs
from esbi.terms.sources.human.natural_order.features import Entry, Features
from esbi.terms.sources.human.natural_order.network import Networks
from esbi.terms.sources.human.natural_order.usage import COLUMNS, UsageTable, count_usage
from experiments.natural_order import books
from experiments.natural_order.examples import examples
from experiments.natural_order.fitting import Lessons, fit
from experiments.natural_order.labels import FOLDER, Wording, is_right, read_invented, read_labels

FOLDS, NETWORKS, NETWORKS_A_FOLD = 4, 5, 1
LEAST_USES = 6
INVENTED_WEIGHT = 2
PROFESSIONAL = "advanced-linux-programming", "linux-device-drivers"


class Labelled(NamedTuple):
    name: str
    features: Features
    entries: list[Entry]
    wordings: list[list[Wording]]
    lessons: Lessons


def summed(tables: list[UsageTable]) -> UsageTable:
    rows: dict[str, int] = {}
    places = [[rows.setdefault(word, len(rows)) for word in table.rows] for table in tables]
    counts = np.zeros((len(rows) + 1, len(COLUMNS)), np.float32)
    for table, its_places in zip(tables, places, strict=True):
        counts[its_places] += table.counts[:-1]
    return common(UsageTable(rows, counts))


def common(table: UsageTable, without: UsageTable | None = None) -> UsageTable:
    """A training book must meet a table that lacks it, as a user's book will."""
    words = sorted(word for word in table.rows if word.replace("-", "").isalpha())
    counts = table.of(words) - (without.of(words) if without else 0)
    kept = np.flatnonzero(counts[:, 0] >= LEAST_USES)
    rows = {words[at]: row for row, at in enumerate(kept.tolist())}
    return UsageTable(rows, np.vstack([counts[kept], table.counts[-1:]]))


def prepare(
    name: str, tagged: TaggedBook, labels: dict[int, list[Wording]], english: UsageTable
) -> Labelled:
    entries = books.entries(tagged)
    features = Features(tagged, Attestation(tagged), entries, english)
    found = [each for row in labels for each in examples(entries[row], labels[row], features)]
    inputs = features.inputs([step for step, _ in found])
    used, words = np.unique(inputs.words, return_inverse=True)
    grades = np.array([grades for _, grades in found])
    lessons = Lessons(features.words.table[used], inputs._replace(words=words), grades)
    return Labelled(name, features, [entries[row] for row in labels], [*labels.values()], lessons)


def invented(english: UsageTable, cache: Path) -> list[Lessons]:
    """They show today's professional style, which few freely licensed indexes have."""
    indexes = map(read_invented, sorted((FOLDER / "invented").glob("*.tsv")))
    return [
        prepare("", books.without_text(index, cache), labels, english).lessons
        for index, labels in indexes
    ] * INVENTED_WEIGHT


class Trial(NamedTuple):
    """An entry as a model that has not met its author words it."""

    book: Labelled
    paths: list[ranking.Path]
    right: list[bool]


def cross_validate(
    labelled: list[Labelled], extra: list[Lessons], folds: int, count: int
) -> Iterator[Trial]:
    def fold_of(book: Labelled) -> int:
        return zlib.crc32(books.author(book.name).encode()) % folds

    for fold in range(folds):
        lessons = Lessons.joined(
            [book.lessons for book in labelled if fold_of(book) != fold] + extra
        )
        networks = Networks(fit(lessons, count))
        for book in (book for book in labelled if fold_of(book) == fold):
            ranked = ranking.rank(book.entries, book.features, networks)
            for paths, wordings in zip(ranked, book.wordings, strict=True):
                drafts = (path.step.draft for path in paths)
                yield Trial(
                    book, paths, [is_right(d.text, d.words[d.head], wordings) for d in drafts]
                )


def calibrate(trials: list[Trial]) -> np.ndarray:
    rows = [row for trial in trials for row in signs(trial.paths, trial.book.features)]
    right = [each for trial in trials for each in trial.right]
    return LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, right).coef_[0]


def _first_is_right(trial: Trial, calibration: np.ndarray) -> bool:
    _, first = by_confidence(trial.paths, trial.book.features, calibration)[0]
    return trial.right[trial.paths.index(first)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    files = sorted((FOLDER / "training").glob("*.tsv"))
    tagged = {file: books.load(options.data, file.stem, options.cache) for file in files}
    tables = {file: count_usage(book) for file, book in tagged.items()}
    english = summed(list(tables.values()))
    labelled = [
        prepare(file.stem, book, read_labels(file, book.book.index), common(english, tables[file]))
        for file, book in tagged.items()
    ]
    extra = invented(english, options.cache)
    trials = list(cross_validate(labelled, extra, FOLDS, NETWORKS_A_FOLD))
    calibration = calibrate(trials)
    for name in PROFESSIONAL:
        firsts = [
            _first_is_right(trial, calibration) for trial in trials if trial.book.name == name
        ]
        print(f"{name}, left out: {sum(firsts)} of {len(firsts)} right")
    weights = fit(Lessons.joined([book.lessons for book in labelled] + extra), NETWORKS)
    np.savez_compressed(resource("natural_order", "usage.npz"), **english.to_arrays())
    np.savez_compressed(
        resource("natural_order", "networks.npz"), calibration=calibration, **weights
    )


if __name__ == "__main__":
    main()
