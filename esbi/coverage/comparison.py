"""The paper's analysis: each kind of text in a corpus, scored against the references."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from esbi.core.errors import DataError
from esbi.core.progress import Progress, silent
from esbi.coverage.concepts import Meaning, concepts_of_types, matched, meanings
from esbi.coverage.corpus import FULL, IDEAL, RANDOM, Corpus, Record
from esbi.coverage.extracts import ideal_extract, random_extract, split_sentences
from esbi.coverage.scores import MEASURES, Analysed, Scorer, check_reference, compression
from esbi.coverage.statistics import Estimate, PairedTest, correlation, estimate, paired_test
from esbi.coverage.terms import terms
from esbi.vocabulary import Vocabulary

MAX_SOURCE_SENTENCES = 20_000


class Task(NamedTuple):
    """Concepts of the chosen types, counted over the `n` answers whose reference names one."""

    n: int
    recall: float | None
    precision: float | None


@dataclass
class Kind:
    n: int
    scores: dict[str, Estimate]
    compression: float | None
    task: Task | None
    grade_correlations: dict[str, float]


@dataclass
class Comparison:
    answers: int
    kinds: dict[str, Kind]
    tests: dict[tuple[str, str, str], PairedTest]
    """By first kind, second kind and measure, over the answers that have both."""
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        kinds = {
            name: {
                "n": kind.n,
                **{measure: score._asdict() for measure, score in kind.scores.items()},
                "compression": kind.compression,
                "task": kind.task._asdict() if kind.task else None,
                "grade_correlations": kind.grade_correlations,
            }
            for name, kind in self.kinds.items()
        }
        tests = [
            {"first": first, "second": second, "measure": measure, **test._asdict()}
            for (first, second, measure), test in self.tests.items()
        ]
        return {"answers": self.answers, "kinds": kinds, "tests": tests, "notes": self.notes}


class _Scored(NamedTuple):
    scores: dict[str, float]
    grade: float | None
    reference_words: int
    text_words: int
    wanted: set[Meaning]
    """The reference's concepts of the chosen types; `offered` has the text's."""
    offered: set[Meaning]


def compare(
    corpus: Corpus,
    vocabulary: Vocabulary | None = None,
    types: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> Comparison:
    """`types` chooses the concepts of the task evaluation; see `concepts_of_types`."""
    if types and vocabulary is None:
        raise DataError("Types come from a vocabulary.", "Name one with --vocabulary.")
    chosen = concepts_of_types(vocabulary, types) if vocabulary else set()
    scorer = Scorer(vocabulary)
    scored: dict[str, dict[int, _Scored]] = {}
    for number, record in enumerate(corpus.records):
        progress("Scoring", number / len(corpus.records))
        reference = scorer.analyse(record.reference)
        for name, content in texts_of(record, seed).items():
            text = scorer.analyse(content)
            scores = {m: s for m, s in scorer.score(reference, text).items() if s is not None}
            wanted, offered = _among(reference, chosen), _among(text, chosen)
            scored.setdefault(name, {})[number] = _Scored(
                scores, record.grade, reference.words, text.words, wanted, offered
            )

    names = sorted(scored, key=lambda name: {FULL: -1, IDEAL: 1, RANDOM: 2}.get(name, 0))
    kinds = {name: _kind(scored[name].values(), seed, bool(types)) for name in names}
    tests = {
        (first, second, measure): paired_test(differences)
        for first, second in combinations(names, 2)
        for measure in MEASURES
        if (differences := _differences(scored[first], scored[second], measure))
    }
    return Comparison(len(corpus.records), kinds, tests, _notes(corpus))


def texts_of(record: Record, seed: int) -> dict[str, str]:
    """Each kind of text that the record has or that can be made from its sources."""
    if not record.sources:
        return record.summaries
    ideal, random = [], []
    for number, source in enumerate(record.sources, 1):
        sentences = split_sentences(source.text)
        if len(sentences) > MAX_SOURCE_SENTENCES:
            problem = f"Source {number} is over the limit of {MAX_SOURCE_SENTENCES:,} sentences."
            raise DataError(problem, "Split it into several.", record.file, record.line)
        target = source.summary if terms(source.summary) else record.reference
        check_reference(target, record.file, record.line)
        ideal.append(ideal_extract(sentences, target))
        random.append(random_extract(sentences, f"{seed} {record.id} {number}"))
    return {
        FULL: "\n\n".join(source.text for source in record.sources),
        **record.summaries,
        IDEAL: "\n\n".join(ideal),
        RANDOM: "\n\n".join(random),
    }


def _among(text: Analysed, chosen: set[str]) -> set[Meaning]:
    return {meaning for meaning in meanings(text.mentions) if not chosen.isdisjoint(meaning)}


def _kind(answers: Collection[_Scored], seed: int, with_task: bool) -> Kind:
    scores, correlations = {}, {}
    for measure in MEASURES:
        if pairs := [(a.scores[measure], a.grade) for a in answers if measure in a.scores]:
            scores[measure] = estimate([score for score, _ in pairs], seed)
            r = correlation([(score, grade) for score, grade in pairs if grade is not None])
            if r is not None:
                correlations[measure] = r
    factor = compression(
        sum(answer.reference_words for answer in answers),
        sum(answer.text_words for answer in answers),
    )
    return Kind(len(answers), scores, factor, _task(answers) if with_task else None, correlations)


def _task(answers: Collection[_Scored]) -> Task:
    def share_matched(pairs: list[tuple[set[Meaning], set[Meaning]]]) -> float | None:
        total = sum(len(these) for these, _ in pairs)
        return sum(len(matched(these, those)) for these, those in pairs) / total if total else None

    pairs = [(answer.wanted, answer.offered) for answer in answers if answer.wanted]
    swapped = [(offered, wanted) for wanted, offered in pairs]
    return Task(len(pairs), share_matched(pairs), share_matched(swapped))


def _differences(
    first: dict[int, _Scored], second: dict[int, _Scored], measure: str
) -> list[float]:
    return [
        answer.scores[measure] - second[number].scores[measure]
        for number, answer in first.items()
        if number in second and measure in answer.scores
    ]


def _notes(corpus: Corpus) -> list[str]:
    notes = [f"Left out: {count:,} {what}." for what, count in corpus.omissions.items()]
    sources = [source for record in corpus.records for source in record.sources]
    if bare := sum(not terms(source.summary) for source in sources):
        notes.append(
            f"Sources without a summary of their own: {bare:,}. "
            "Their ideal sentences were chosen against the reference itself."
        )
    return notes
