"""Every measure of one text against one reference."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import DataError
from esbi.coverage.concepts import Meaning, Taxonomy, matched, meanings
from esbi.coverage.rouge import rouge_1_recall, rouge_l_recall
from esbi.coverage.terms import share_covered, terms, word_count
from esbi.vocabulary import Mention, Vocabulary

# ROUGE-L takes time in proportion to the product of the two lengths.
MAX_REFERENCE_WORDS = 100_000

MEASURES = {
    "term": "Terms",
    "term_concept": "Terms + concepts",
    "term_concept_type": "Terms + concepts + types",
    "concept": "Concept coverage",
    "rouge1": "ROUGE-1 recall",
    "rougeL": "ROUGE-L recall",
}


class Analysed(NamedTuple):
    text: str
    words: int
    terms: list[str]
    mentions: list[Mention]


def check_reference(reference: str, file: Path, line: int | None = None) -> None:
    """Refuse a reference that cannot be scored."""
    if not terms(reference):
        fault = "has only stop words and punctuation" if reference.strip() else "is empty"
        problem = f"The reference {fault}, so there is nothing to cover."
        raise DataError(problem, "Write out the reference answer.", file, line)
    if word_count(reference) > MAX_REFERENCE_WORDS:
        problem = f"The reference is over the limit of {MAX_REFERENCE_WORDS:,} words."
        raise DataError(problem, "Check that it is the answer and not its source.", file, line)


class Scorer:
    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self._vocabulary = vocabulary
        self._taxonomy = Taxonomy(vocabulary) if vocabulary else None

    def analyse(self, text: str) -> Analysed:
        mentions = self._vocabulary.find(text) if self._vocabulary else []
        return Analysed(text, word_count(text), terms(text), mentions)

    def score(self, reference: Analysed, text: Analysed) -> dict[str, float | None]:
        """Each of `MEASURES`, or None where it needs a vocabulary or a concept in the reference.

        The reference must pass `check_reference`.
        """
        scores: dict[str, float | None] = dict.fromkeys(MEASURES)
        scores["term"] = share_covered(reference.terms, text.terms)
        scores["rouge1"] = rouge_1_recall(reference.terms, text.terms)
        scores["rougeL"] = rouge_l_recall(reference.terms, text.terms)
        if self._vocabulary and self._taxonomy:
            wanted, present = meanings(reference.mentions), meanings(text.mentions)
            scores["concept"] = self._taxonomy.coverage(wanted, present)

            covered = {*text.terms, *_naming_terms(reference, matched(wanted, present))}
            scores["term_concept"] = share_covered(reference.terms, covered)

            types = _types(self._vocabulary, present)
            alike = {meaning for meaning in wanted if types & _types(self._vocabulary, [meaning])}
            covered.update(_naming_terms(reference, alike))
            scores["term_concept_type"] = share_covered(reference.terms, covered)
        return scores


def _naming_terms(reference: Analysed, chosen: Collection[Meaning]) -> Iterator[str]:
    for start, end, ids in reference.mentions:
        if ids in chosen:
            yield from terms(reference.text[start:end])


def _types(vocabulary: Vocabulary, chosen: Iterable[Meaning]) -> set[str]:
    return {type.casefold() for ids in chosen for id in ids for type in vocabulary[id].types}


def compression(reference_words: int, text_words: int) -> float | None:
    """The factor by which the text must shrink to be as long as the reference."""
    return text_words / reference_words if text_words else None
