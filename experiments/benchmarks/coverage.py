"""Coverage: python -m experiments.benchmarks.coverage DATA_FOLDER

The ideal three sentences against brute force with rouge-score, on the same tokens, and all the
scores over the EBM corpus with the Disease Ontology. Times are CPU time.
"""

import random
import sys
from collections.abc import Callable, Sequence
from itertools import combinations
from math import isclose
from pathlib import Path
from time import process_time
from types import SimpleNamespace
from typing import TypeVar

from rouge_score.rouge_scorer import RougeScorer

from esbi.coverage.comparison import compare
from esbi.coverage.extracts import EXTRACT_SENTENCES, ideal_sentences, split_sentences
from esbi.coverage.reading import read_corpus
from esbi.coverage.terms import terms
from esbi.vocabulary import read_vocabulary

# Brute force is cubic, so it gets a sample of the sources that are as long as abstracts.
ABSTRACT_SENTENCES = range(5, 21)
SAMPLE = 60

Result = TypeVar("Result")
Problem = tuple[list[list[str]], list[str]]

_SCORER = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=list))


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = process_time()
    return work(), process_time() - start


def f_score(problem: Problem, chosen: Sequence[int]) -> float:
    sentences, target = problem
    extract = [token for at in chosen for token in sentences[at]]
    return _SCORER.score(target, extract)["rougeL"].fmeasure


def brute_force(problem: Problem) -> float:
    choices = combinations(range(len(problem[0])), EXTRACT_SENTENCES)
    return max(f_score(problem, chosen) for chosen in choices)


def main(data: Path) -> None:
    corpora = data / "corpora"
    problems = [
        (list(map(terms, split_sentences(source.text))), terms(record.reference))
        for record in read_corpus(sorted((corpora / "mediqa2021-mas").glob("*.jsonl"))).records
        for source in record.sources
    ]
    short = [problem for problem in problems if len(problem[0]) in ABSTRACT_SENTENCES]
    sample = random.Random(0).sample(short, SAMPLE)
    found, ours = timed(lambda: [ideal_sentences(*problem) for problem in sample])
    best, theirs = timed(lambda: [brute_force(problem) for problem in sample])
    if not all(map(isclose, map(f_score, sample, found), best)):
        sys.exit("The ideal sentences differ from brute force.")
    _, whole = timed(lambda: [ideal_sentences(*problem) for problem in problems])
    comparison, ebm = timed(
        lambda: compare(
            read_corpus([corpora / "ebm-clinical-inquiries/ClinicalInquiries.xml"]),
            read_vocabulary(corpora / "disease-ontology/doid-2016-03-04.obo"),
        )
    )
    lengths = f"{ABSTRACT_SENTENCES[0]}–{ABSTRACT_SENTENCES[-1]} sentences"
    longest = max(len(sentences) for sentences, _ in problems)
    print("| Task | ESBI | Brute force with rouge-score | Ratio |\n|---|--:|--:|--:|")
    print(
        f"| Ideal three sentences, {SAMPLE} MEDIQA sources of {lengths} "
        f"| {ours:.3f} s | {theirs:.1f} s | {theirs / ours:.0f}× |"
    )
    print(f"| The same, all {len(problems)} sources (up to {longest}) | {whole:.2f} s | | |")
    print(
        f"| Every score for {comparison.answers:,} EBM answers with the Disease Ontology, "
        f"reading included | {ebm:.1f} s | | |"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
