"""Score the indexer on the test authors, with a model trained on the others, beside its rivals.

    python -m experiments.auto.evaluate DATA_FOLDER CACHE_FOLDER [RELEASE_FOLDER]

RELEASE_FOLDER holds the source of an earlier release, which is then scored too. The tags and the
rivals' output are kept in CACHE_FOLDER.
"""

import hashlib
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from esbi.core.book import Book, IndexEntry
from esbi.core.files import write_text
from esbi.terms.evaluation import citation_agreement, citations, topics_f1
from esbi.terms.sources.auto.entries import make_entries
from esbi.terms.sources.auto.model import Model
from esbi.terms.sources.auto.printing import as_rows
from esbi.terms.sources.auto.ranking import Ranking, describe, heading_of
from experiments.auto.books import NOT_SHIPPED, TEST_AUTHORS, Title, read_rows, titles
from experiments.auto.train import Example, fit

TERMS = 6000
_RUN_RELEASE = """
import functools, pathlib, sys
from esbi.workflows import make_index as made
book, out = map(pathlib.Path, sys.argv[1:])
made._rank = functools.cache(made._rank)
(out / "ranked.txt").write_text("\\n".join(made.ranked_headings(book)), "utf-8")
for name, selective in (("usual", False), ("selective", True)):
    (out / f"{name}.tsv").write_text(made.make_index(book, 0, selective).tsv(), "utf-8")
"""

Scores = dict[str, float]


def yake_terms(book: Book, cache: Path) -> list[str]:
    prose = "\n".join(book.text[p.start : p.end] for p in book.passages if p.kind.yields_terms)
    cached = cache / f"yake-{hashlib.sha256(prose.encode()).hexdigest()[:16]}.txt"
    if not cached.exists():
        import yake

        # Its own removal of near-duplicates is quadratic, and the scorer drops repeats anyway.
        found = yake.KeywordExtractor(n=2, top=TERMS, dedup_lim=1).extract_keywords(prose)
        write_text(cached, "\n".join(term for term, _ in found))
    return cached.read_text(encoding="utf-8").splitlines()


def entry_scores(name: str, made: Sequence[IndexEntry], title: Title) -> Scores:
    found = citation_agreement(citations(made), citations(title.index))
    scores = {"F1": found.f1, "precision": found.precision, "recall": found.recall}
    return {f"Entries {key}: {name}": value for key, value in scores.items() if title.paged}


def release_scores(title: Title, release: Path, cache: Path) -> Scores:
    out = (cache / f"{release.resolve().name}-{title.folder.name}").resolve()
    if not (out / "selective.tsv").exists():
        out.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-c", _RUN_RELEASE, str(title.file.resolve()), str(out)]
        subprocess.run(command, cwd=release, check=True)
    ranked, usual, selective = (
        (out / name).read_text("utf-8") for name in ("ranked.txt", "usual.tsv", "selective.tsv")
    )
    return (
        {"Topics F1: release": topics_f1(ranked.splitlines(), title.index)}
        | entry_scores("release", read_rows(usual), title)
        | entry_scores("release, selective", read_rows(selective), title)
    )


def score(title: Title, model: Model, cache: Path) -> Scores:
    tagged = title.tagged(cache)
    ranking = Ranking(describe(tagged), model)
    full_names = [heading_of(ranking.described, row) for row in ranking.order[:TERMS].tolist()]
    usual, selective = (make_entries(ranking, selective=choice) for choice in (False, True))
    return (
        {
            "Topics F1: AUTO": topics_f1(ranking.topics(), title.index),
            "Topics F1: AUTO, full names": topics_f1(full_names, title.index),
            "Topics F1: YAKE": topics_f1(yake_terms(tagged.book, cache), title.index),
        }
        | entry_scores("AUTO", as_rows(usual, tagged.book), title)
        | entry_scores("AUTO, selective", as_rows(selective, tagged.book), title)
    )


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print()


def main(data: Path, cache: Path, release: Path | None = None) -> None:
    shelf = titles(data)
    taught = [title for title in shelf if title.author not in {*TEST_AUTHORS, *NOT_SHIPPED}]
    report(fit([Example(title, title.tagged(cache)) for title in taught]), shelf, cache, release)


def report(model: Model, shelf: Sequence[Title], cache: Path, release: Path | None) -> None:
    results = [
        (
            title,
            score(title, model, cache) | (release_scores(title, release, cache) if release else {}),
        )
        for title in shelf
        if title.author in TEST_AUTHORS
    ]
    measures = sorted({measure for _, scores in results for measure in scores})
    main_ones = [measure for measure in measures if "F1" in measure]
    by_book = [[title.folder.name, *(s.get(m, "") for m in main_ones)] for title, s in results]
    print_table(["Book", *main_ones], by_book)

    def average(measure: str, modern: Sequence[bool]) -> str:
        values = [s[measure] for title, s in results if measure in s and title.modern in modern]
        return f"{mean(values):.3f} ({len(values)})"

    groups = {"All": (False, True), "Old": (False,), "Modern": (True,)}
    means = [[m, *(average(m, group) for group in groups.values())] for m in measures]
    print_table(["Mean (books)", *groups], means)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
