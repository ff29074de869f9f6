"""Figures for docs/validation.md: python -m experiments.coverage_figures DATA_FOLDER"""

import json
import sys
from pathlib import Path
from statistics import fmean

from esbi.coverage import term_coverage
from esbi.coverage.comparison import compare
from esbi.coverage.corpus import RANDOM, Corpus
from esbi.coverage.reading import read_corpus
from esbi.coverage.scores import MEASURES
from esbi.vocabulary import read_vocabulary

SEEDS = 20
GOOD_GRADE = 4

Figure = tuple[str, int, str]


def ebm(corpora: Path) -> list[Figure]:
    corpus = read_corpus([corpora / "ebm-clinical-inquiries/ClinicalInquiries.xml"])
    diseases = read_vocabulary(corpora / "disease-ontology/doid-2016-03-04.obo")
    scores = compare(corpus, diseases).kinds["justifications"].scores
    return [
        (f"EBM, justifications: {MEASURES[m]}", s.n, f"{s.mean:.3f}") for m, s in scores.items()
    ]


def mediqa(corpora: Path) -> list[Figure]:
    corpus = read_corpus(sorted((corpora / "mediqa2021-mas").glob("*.jsonl")))
    runs = [compare(corpus, seed=seed).kinds for seed in range(SEEDS)]
    means = [kinds[RANDOM].scores["term"].mean for kinds in runs]
    spread = f"{fmean(means):.3f} ({min(means):.3f}–{max(means):.3f})"
    return [
        *((f"MEDIQA, {name}", k.n, f"{k.scores['term'].mean:.3f}") for name, k in runs[0].items()),
        (f"MEDIQA, random, over {SEEDS} seeds", len(corpus.records), spread),
    ]


def short_answers(corpora: Path) -> list[Figure]:
    path = corpora / "mohler-short-answers/answers.jsonl"
    with path.open(encoding="utf-8") as file:
        used = {row["id"] for row in map(json.loads, file) if row["used_in_paper"]}
    every = read_corpus([path]).records
    usual = [record for record in every if record.id in used]
    figures = []
    for name, records in (("all", every), ("the usual subset", usual)):
        r = compare(Corpus(records)).kinds["answer"].grade_correlations["term"]
        figures.append((f"Short answers, {name}: r with the grade", len(records), f"{r:.3f}"))
    grades = [r.grade for r in usual if term_coverage(r.reference, r.summaries["answer"]) == 0]
    good = sum(grade is not None and grade >= GOOD_GRADE for grade in grades)
    return [*figures, (f"Of those, uncovered: graded {GOOD_GRADE} or more", len(grades), str(good))]


def main(data: Path) -> None:
    print("| Figure | Answers | Value |\n|---|--:|--:|")
    for measure in (ebm, mediqa, short_answers):
        for name, answers, value in measure(data / "corpora"):
            print(f"| {name} | {answers:,} | {value} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
