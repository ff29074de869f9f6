"""Score the indexer on each book with that book's author left out of training, beside YAKE.

    python -m experiments.auto.evaluate DATA_FOLDER CACHE_FOLDER

The tags and YAKE's slow run are kept in CACHE_FOLDER.
"""

import hashlib
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

from esbi.core.files import write_text
from esbi.terms.evaluation import HumanIndex, heading_f1
from esbi.terms.sources.auto.entries import make_entries, suitable_length
from esbi.terms.sources.auto.entry import Entry
from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.model import Model
from esbi.terms.sources.auto.ranking import rank
from experiments.auto.books import TITLES, Example, load_examples
from experiments.auto.train import fit

YAKE_TERMS = 6000


def yake_terms(example: Example, cache: Path) -> list[str]:
    text = example.path.read_text(encoding="utf-8")
    cached = cache / f"yake-{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
    if not cached.exists():
        import yake

        # Its own removal of near-duplicates is quadratic, and the scorer drops repeats anyway.
        found = yake.KeywordExtractor(n=2, top=YAKE_TERMS, dedup_lim=1).extract_keywords(text)
        write_text(cached, "\n".join(term for term, _ in found))
    return cached.read_text(encoding="utf-8").splitlines()


def auto_f1(example: Example, model: Model) -> float:
    ranking = rank(example.described, model.headings, example.features)
    best = islice(ranking.distinct(), len(example.headings))
    return heading_f1((heading for _, heading in best), example.headings)


def locator_row(example: Example, model: Model) -> list[object]:
    """For the index at its default length, on the headings that the human index has too."""
    book, tagged = example.book, example.described.found.text.tagged
    ranking = rank(example.described, model.headings, example.features)
    usual, selective = (
        make_entries(ranking, model, suitable_length(book), selective=choice)
        for choice in (False, True)
    )
    mentioned = {
        phrase_key(entry.text): set(
            map(
                book.page_at,
                tagged.concordance.contexts([entry.surname or entry.phrase, *entry.aliases]),
            )
        )
        for entry in usual
    }
    index = HumanIndex(book)
    ours, fewer, baseline = map(index.page_agreement, (_cited(usual), _cited(selective), mentioned))
    shared = len(mentioned.keys() & index.pages.keys())
    return [example.title.folder, shared, baseline.f1, ours.f1, fewer.f1]


def _cited(entries: list[Entry]) -> dict[Key, set[int]]:
    return {
        phrase_key(entry.text): {
            p for run in entry.all_ranges for p in range(run.first, run.last + 1)
        }
        for entry in entries
    }


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print()


def main(data: Path, cache: Path) -> None:
    examples = load_examples(data, cache)
    models = {
        author: fit([example for example in examples if example.title.author != author])
        for author in {title.author for title in TITLES}
    }
    scores, locators = {}, []
    for title in TITLES:
        plain, original, *_ = (example for example in examples if example.title == title)
        model = models[title.author]
        scores[title.folder] = (
            heading_f1(yake_terms(plain, cache), plain.headings),
            auto_f1(plain, model),
            auto_f1(original, model),
            len(set(plain.keys.values())) / len(plain.headings),
        )
        if original.cited:
            locators.append(locator_row(original, model))
    scores["Mean"] = tuple(map(mean, zip(*scores.values(), strict=True)))
    header = ["Book", "YAKE", "AUTO", "AUTO, original file", "Ceiling"]
    print_table(header, [(name, *row) for name, row in scores.items()])
    print_table(["Book", "Shared headings", "Every mention", "AUTO", "Selective"], locators)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
