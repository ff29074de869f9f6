"""Searching the text, beside Whoosh's BM25 on the same paragraphs and beside the term search.

python -m experiments.benchmarks.text_search BUILT_STUDY
"""

import random
import sys
import time

import numpy as np
from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage

from esbi.core.words import content_words
from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.study.builds import load_build
from esbi.study.folder import Study


def main(folder: str) -> None:
    finder, rng = TermFinder(load_build(Study.open(folder)).build), random.Random(0)
    book, sources = finder.build.book, finder.build.sources
    paragraphs = [book.text[each.start : each.end] for each in book.passages]
    schema = fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer()))
    index = RamStorage().create_index(schema)
    with index.writer() as writer:
        for text in paragraphs:
            writer.add_document(text=text)
    searcher, parser = index.searcher(), qparser.QueryParser("text", schema, group=qparser.OrGroup)
    finder.index.warm()
    rivals = {
        "ESBI's search of the text": finder.text.search,
        "Whoosh's BM25": lambda text: searcher.search(parser.parse(text), limit=100),
        "ESBI's search of the terms": lambda text: finder.search(Query(text), sources),
    }
    long = [words for words in map(content_words, paragraphs) if len(words) > 10]
    queries = [" ".join(rng.sample(rng.choice(long), rng.randint(1, 3))) for _ in range(200)]
    print("| One to three words | Median ms | 95th percentile ms |\n|---|--:|--:|")
    for name, search in rivals.items():
        times = []
        for text in queries:
            start = time.perf_counter()
            search(text)
            times.append(1000 * (time.perf_counter() - start))
        print(f"| {name} | {np.median(times):.2f} | {np.percentile(times, 95):.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
