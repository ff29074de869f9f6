"""Train the indexer's model, and write it to resources/auto/model.npz.

    python -m experiments.auto.train DATA_FOLDER CACHE_FOLDER

Each network is the mean of several, each fitted without one fold of the authors. A later network
learns from the scores that a book got from the one that had not seen it, and a book's precedents
leave out its own author, so training meets what a new book will.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from esbi.core.files import resource
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.auto.company import beside_the_rest, company_features, shortlist
from esbi.terms.sources.auto.features import Columns, heading_features
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.locators import Visits, editor_features, page_features
from esbi.terms.sources.auto.model import Model, Network, as_rows
from esbi.terms.sources.auto.precedents import COUNTS, Precedents, precedent_features
from esbi.terms.sources.auto.ranking import describe, phrase_of
from esbi.terms.sources.auto.text import phrase_code
from experiments.auto.books import NOT_SHIPPED, Title, read_table, titles
from experiments.auto.labels import label_candidates, label_visits, tally
from experiments.auto.networks import Lesson, Recipe, Trainer, averaged, fit_linear

FOLDS = 5
FIRST_LOOK = Recipe(hidden=96, steps=2500, dropout=0.15, decay=0.4)
SECOND_LOOK = Recipe(hidden=96, steps=2000, dropout=0.2, decay=1, members=2)
PAGES = Recipe(hidden=96, steps=4000, dropout=0.05, decay=0.3, members=2)
MODERN_WEIGHT = 2
"""Few of the books are modern, and most of those that users bring will be."""
VERDICTS = Path(__file__).with_name("verdicts.tsv")
"""Entries drawn from automatic indexes, model-labelled: 1 if an editor would strike it."""


class Example:
    """One book on its way through the networks."""

    def __init__(self, title: Title, tagged: TaggedBook) -> None:
        self.title = title
        self.described = describe(tagged)
        self.labels = label_candidates(self.described, title.index)
        self.tally = tally(self.described, self.labels, title.index)
        self.fold, self.weight = 0, 1.0
        self.columns: Columns = {}
        """The latest features of the candidates, and then of the shortlist."""
        self.scores: Floats = np.zeros((0, 2), np.float32)
        self.shortlist = np.zeros(0, np.int64)

    def lesson(self, columns: Columns, targets: Floats, share: float | np.ndarray = 1) -> Lesson:
        """With that share of the rows that the index lacks, each weighing the more for it."""
        chances = np.where(targets.any(axis=1), 1, share)
        kept = np.random.default_rng(0).random(len(targets)) < chances
        weights = self.weight / (targets[:, 0].sum() + 20) ** 0.7 / chances[kept]
        rows = as_rows(columns)[kept].astype(np.float16)
        return Lesson(list(columns), rows, targets[kept], weights)


def fit(examples: Sequence[Example]) -> Model:
    _share_out(examples)
    precedents = _worth_keeping(_summed(examples))
    first, second = fit_first(examples, precedents), fit_second(examples)
    pages = fit_pages(examples)
    editor = fit_editor(examples, pages)
    return Model(precedents, *map(averaged, (first, second, pages)), editor)


def _share_out(examples: Sequence[Example]) -> None:
    books = Counter(example.title.author for example in examples)
    authors = sorted({(e.title.modern, e.title.author) for e in examples})
    for example in examples:
        title = example.title
        example.fold = authors.index((title.modern, title.author)) % FOLDS
        example.weight = (MODERN_WEIGHT if title.modern else 1) / books[title.author] ** 0.5


def _summed(examples: Sequence[Example]) -> Precedents:
    books = Counter(example.title.author for example in examples)
    counts = [example.tally.counts / books[example.title.author] for example in examples]
    return Precedents.summed([example.tally.keys for example in examples], counts)


def _worth_keeping(precedents: Precedents) -> Precedents:
    counts = dict(zip(COUNTS, precedents.counts.T, strict=True))
    kept = (counts["authors"] > 1.5) | (counts["taken"] > 1e-3)
    return Precedents(precedents.keys[kept], precedents.counts[kept].clip(min=0))


def _without(precedents: Precedents, own: Precedents) -> Precedents:
    counts = precedents.counts.copy()
    counts[np.isin(precedents.keys, own.keys)] -= own.counts[np.isin(own.keys, precedents.keys)]
    return _worth_keeping(Precedents(precedents.keys, counts))


def _fit_folds(
    examples: Sequence[Example], lessons: Sequence[Lesson], recipe: Recipe
) -> list[Network]:
    """For each fold, a network that has not seen it."""
    trainer = Trainer(lessons)
    return [
        averaged(
            [trainer.fit([e.fold != fold for e in examples], recipe) for _ in range(recipe.members)]
        )
        for fold in range(FOLDS)
    ]


def fit_first(examples: Sequence[Example], precedents: Precedents) -> list[Network]:
    lessons = []
    for example in examples:
        own = _summed([e for e in examples if e.title.author == example.title.author])
        described, others = example.described, _without(precedents, own)
        example.columns = heading_features(described) | precedent_features(described, others)
        share = np.where(described.found.counts > 1, 0.5, 0.2)
        lesson = example.lesson(example.columns, example.labels.targets, share)
        # Most candidates are plainly no heading, and teach little.
        lesson.weights[~lesson.targets.any(axis=1)] *= 0.4
        lessons.append(lesson)
    networks = _fit_folds(examples, lessons, FIRST_LOOK)
    for example in examples:
        scores = networks[example.fold].scores(example.columns)
        rows = example.shortlist = shortlist(example.described, scores)
        example.columns = {name: values[rows] for name, values in example.columns.items()}
        example.columns |= company_features(example.described, scores, rows)
    return networks


def fit_second(examples: Sequence[Example]) -> list[Network]:
    lessons = [
        e.lesson(beside_the_rest(e.columns), e.labels.targets[e.shortlist]) for e in examples
    ]
    networks = _fit_folds(examples, lessons, SECOND_LOOK)
    for example in examples:
        example.scores = networks[example.fold].scores(beside_the_rest(example.columns))
    return networks


def fit_pages(examples: Sequence[Example]) -> list[Network]:
    paged, lessons = [example for example in examples if example.title.paged], []
    for example in paged:
        visits = Visits(example.described, example.shortlist)
        targets = label_visits(visits, example.labels, example.title.index)
        # Most mentions of an unlikely entry teach nothing.
        share = np.where(example.scores.max(axis=1) > -1.5, 0.6, 0.2)[visits.phrases]
        columns = page_features(visits, example.scores, example.columns)
        lessons.append(example.lesson(columns, targets, share))
    return _fit_folds(paged, lessons, PAGES)


def fit_editor(examples: Sequence[Example], pages: Sequence[Network]) -> Network:
    verdicts: defaultdict[str, dict[int, bool]] = defaultdict(dict)
    for row in read_table(VERDICTS.read_text(encoding="utf-8")):
        verdicts[row["book"]][phrase_code(row["phrase"])] = row["struck"] == "1"
    rows, struck = [], []
    for example in examples:
        if not (known := verdicts[example.title.folder.name]):
            continue
        visits = Visits(example.described, example.shortlist)
        columns = page_features(visits, example.scores, example.columns)
        page_scores = pages[example.fold].scores(columns)
        columns = editor_features(visits, example.scores, page_scores, example.columns)
        codes = [phrase_code(phrase_of(example.described, c)) for c in example.shortlist.tolist()]
        rows.append(as_rows(columns)[[code in known for code in codes]])
        struck += [known[code] for code in codes if code in known]
    return fit_linear(list(columns), np.vstack(rows), struck)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, cache = map(Path, sys.argv[1:])
    shelf = [title for title in titles(data) if title.author not in NOT_SHIPPED]
    fit([Example(title, title.tagged(cache)) for title in shelf]).save(
        resource("auto", "model.npz")
    )
