"""`esbi build`, from process start to exit, against a stock spaCy pass over the same book.

python -m experiments.benchmarks.build DATA_FOLDER [--tenfold]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from esbi.books.reading import read_book
from esbi.nlp.pipeline import ensure_pipeline
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.workflows.new import new_study
from experiments.benchmarks.cost import Cost, measure
from experiments.benchmarks.tenfold import tenfold_study

_STOCK = """
import sys, spacy
paragraphs = open(sys.argv[2], encoding="utf-8").read().split("\\n")
docs = spacy.load(sys.argv[1]).pipe(paragraphs)
chunks = [chunk.text for doc in docs for chunk in doc.noun_chunks]
"""


def _build(name: str, study: Study) -> tuple[str, Study, Cost]:
    return name, study, measure("-m", "esbi", "build", study.folder)


def _with_terms(study: Study, **changes: object) -> Study:
    terms = study.settings.terms.model_copy(update=changes)
    return study.saved_with(study.settings.model_copy(update={"terms": terms}))


def _builds(file: Path, scratch: Path, tenfold: bool) -> Iterator[tuple[str, Study, Cost]]:
    study = new_study(scratch / "plain", file)
    yield _build("First build: HUM, HS, TT", study)
    tt = study.settings.terms.tt.model_copy(update={"min_frequency": 3})
    yield _build("Rebuild after a change of settings", _with_terms(study, tt=tt))
    with_auto = new_study(scratch / "auto", file, sources=["HUM", "HS", "TT", "AUTO"])
    yield _build("First build, with AUTO", with_auto)
    if tenfold:
        yield _build("First build, tenfold book", tenfold_study(file.parents[1], scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tenfold", action="store_true", help="also a book ten times as long")
    options = parser.parse_args()
    file = options.data / "books" / "woodworth-psychology" / "31382-0.txt"
    with tempfile.TemporaryDirectory() as folder:
        scratch, text = Path(folder), read_book(file).text
        (scratch / "body.txt").write_text(text, "utf-8")
        stock = measure("-c", _STOCK, ensure_pipeline(), scratch / "body.txt")
        stock_words = len(text.split())

        def row(name: str, words: int, terms: str, cost: Cost) -> None:
            ratio = (stock.seconds / stock_words) / (cost.seconds / words)
            figures = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.megabytes:,.0f}"
            print(f"| {name} | {words:,} | {terms} | {figures} | {ratio:.1f} |", flush=True)

        print("| | Words | Terms | Seconds | CPU seconds | Peak MB | Speed per word, stock = 1 |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        row("Stock `en_core_web_sm`, `noun_chunks` only", stock_words, "", stock)
        for name, study, cost in _builds(file, scratch, options.tenfold):
            account = load_build(study).account
            row(name, account["words"], f"{account['terms']:,}", cost)


if __name__ == "__main__":
    main()
