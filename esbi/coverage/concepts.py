"""Concept coverage, with Jiang–Conrath similarity for the concepts that have no exact match."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import chain
from math import inf, log
from statistics import fmean

from esbi.core.errors import DataError
from esbi.vocabulary import Mention, Vocabulary

Meaning = tuple[str, ...]
"""The ids that a name stands for: one, unless the name is ambiguous."""

# The paper's nineteen semantic types for drugs and chemicals.
_UMLS_DRUG_TYPES = (
    "Amino Acid, Peptide, or Protein",
    "Antibiotic",
    "Biologically Active Substance",
    "Carbohydrate",
    "Eicosanoid",
    "Element, Ion, or Isotope",
    "Enzyme",
    "Hazardous or Poisonous Substance",
    "Hormone",
    "Immunologic Factor",
    "Inorganic Chemical",
    "Lipid",
    "Neuroreactive Substance or Biogenic Amine",
    "Nucleic Acid, Nucleoside, or Nucleotide",
    "Organic Chemical",
    "Organophosphorus Compound",
    "Pharmacologic Substance",
    "Steroid",
    "Vitamin",
)


def meanings(mentions: Iterable[Mention]) -> set[Meaning]:
    return {mention.ids for mention in mentions}


def matched(these: Collection[Meaning], those: Collection[Meaning]) -> set[Meaning]:
    """Those of the first meanings that share a concept with one of the second."""
    ids = set(chain.from_iterable(those))
    return {meaning for meaning in these if not ids.isdisjoint(meaning)}


class Taxonomy:
    """Similarity within a vocabulary's hierarchy.

    A concept's probability is the share of the vocabulary that lies at or under it, so that the
    score of two texts does not depend on what else is in a corpus.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._breadth = cache(lambda id: log(1 + len(vocabulary.descendants(id))))
        self._lineage = cache(lambda id: (id, *vocabulary.ancestors(id)))

    def coverage(self, reference: set[Meaning], text: set[Meaning]) -> float | None:
        """None if the reference names no concept."""
        if not reference:
            return None
        exact = matched(reference, text)
        spare = set(chain.from_iterable(text - matched(text, reference)))
        # The distance between two concepts is the sum of their climbs to a common ancestor. With
        # the shortest climb from the text to each ancestor known, no pairs need be compared.
        climbs: dict[str, float] = {}
        for id in spare:
            for above in self._lineage(id):
                climbs[above] = min(climbs.get(above, inf), self._climb(id, above))

        def similarity(meaning: Meaning) -> float:
            distances = (
                self._climb(id, above) + climbs[above]
                for id in meaning
                for above in self._lineage(id)
                if above in climbs
            )
            return 1 / (1 + min(distances, default=inf))

        return fmean(1 if meaning in exact else similarity(meaning) for meaning in reference)

    def _climb(self, id: str, ancestor: str) -> float:
        """The information content that is lost on the way up."""
        return self._breadth(ancestor) - self._breadth(id)


def concepts_of_types(vocabulary: Vocabulary, names: Iterable[str]) -> set[str]:
    """Each name is a type, a concept's id (for all at or under it) or "drugs" (in the UMLS)."""
    chosen: set[str] = set()
    for name in names:
        types = {name.casefold()}
        if types == {"drugs"}:
            types.update(map(str.casefold, _UMLS_DRUG_TYPES))
        ids = [c.id for c in vocabulary.values() if types.intersection(map(str.casefold, c.types))]
        if not ids and name in vocabulary:
            ids = [name, *vocabulary.descendants(name)]
        if not ids:
            known = sorted({type for concept in vocabulary.values() for type in concept.types})
            or_type = f", or one of the types: {'; '.join(known)}" if known else ""
            remedy = f"Give --type a concept's id{or_type}."
            raise DataError(f"No concept has the type or id “{name}”.", remedy, vocabulary.file)
        chosen.update(ids)
    return chosen
