"""Substring search against SQLite's FTS5 trigrams and Whoosh's Wildcard, on the same words.

python -m experiments.benchmarks.search BUILT_STUDY
"""

import random
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import whoosh.index
from whoosh.query import Wildcard

from esbi.core.build import Build
from esbi.core.plurals import number_key
from esbi.core.words import words
from esbi.search.query import Query, term_words
from esbi.search.term_search import TermSearch, documents, write_index
from esbi.study.builds import load_build
from esbi.study.folder import Study


def queries(build: Build, count: int) -> list[tuple[str, str]]:
    """Words of random terms, each with a random part of one to six letters."""
    rng, found = random.Random(0), []
    while len(found) < count:
        word = rng.choice(rng.choice(build.terms).text.split()).lower()
        if word.isascii() and word.isalpha():
            length = min(rng.randint(1, 6), len(word))
            start = rng.randint(0, len(word) - length)
            found.append((word, word[start : start + length]))
    return found


def main(folder: str) -> None:
    built = load_build(Study.open(folder))
    texts = [" ".join(term_words(term)) for term in built.build.terms]
    ours = TermSearch(built.build).warm()
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE terms USING fts5(text, tokenize='trigram case_sensitive 1')")
    db.executemany("INSERT INTO terms(rowid, text) VALUES (?, ?)", enumerate(texts))
    scratch = TemporaryDirectory()
    write_index(Path(scratch.name), documents(built.build))
    searcher = whoosh.index.open_dir(scratch.name).searcher()
    rivals: dict[str, Callable[[str], Iterable[int]]] = {
        "ESBI": lambda part: ours.search(Query(part, substring=True, case_sensitive=True)),
        # GLOB uses the trigrams where it can, and also answers for one or two letters.
        "SQLite FTS5 trigrams": lambda part: [
            row for (row,) in db.execute("SELECT rowid FROM terms WHERE text GLOB ?", [f"*{part}*"])
        ],
        "Whoosh `Wildcard`": lambda part: list(Wildcard("words", f"*{part}*").docs(searcher)),
    }
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _, part in queries(built.build, 100):
        scan = [number for number, text in enumerate(texts) if part in text]
        for name, search in rivals.items():
            start = time.perf_counter()
            found = search(part)
            times[name].append(1000 * (time.perf_counter() - start))
            extra = set(found).difference(scan)
            # ESBI also finds a whole word in its other number.
            fits = all(number_key(part) in map(number_key, words(texts[n])) for n in extra)
            assert len(found) == len(scan) + len(extra) and (
                fits if name == "ESBI" else not extra
            ), f"{name} differs from a plain scan for “{part}”."
    print(f"| {len(texts):,} terms | Median ms | 95th percentile ms | Times ESBI's |")
    print("|---|--:|--:|--:|")
    for name, each in times.items():
        slow = np.percentile(each, 95)
        ratio = slow / np.percentile(times["ESBI"], 95)
        print(f"| {name} | {np.median(each):.2f} | {slow:.2f} | {ratio:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
