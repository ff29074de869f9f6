"""The part of a vocabulary that a model needs, with its codes numbered."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array, binary, incidence
from esbi.vocabulary import Vocabulary


def with_ancestors(codes: Iterable[str], vocabulary: Vocabulary) -> set[str]:
    return {above for code in codes for above in (code, *vocabulary.ancestors(code))}


@dataclass(frozen=True)
class Scheme:
    codes: list[str]
    """Every code comes after its ancestors."""
    depths: Array
    predicted: Array
    """Whether a code is ever given. The others lie deeper, and are evidence for those above."""
    parents: csr_array
    lineage: csr_array
    """For each code, itself and its ancestors."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, used: set[str], levels: int | None) -> "Scheme":
        """The codes in use, and those near enough to the predicted levels to lend their names."""
        deepest = 1 + max(map(vocabulary.depth, used))
        levels = min(levels or deepest, deepest)
        named = (
            code
            for code, concept in vocabulary.items()
            if (concept.label or concept.synonyms) and vocabulary.depth(code) <= levels
        )
        above = {c: vocabulary.ancestors(c) for c in with_ancestors([*used, *named], vocabulary)}
        codes = sorted(above, key=lambda code: (len(above[code]), code))
        number = {code: at for at, code in enumerate(codes)}
        parents = [[number[parent] for parent in vocabulary[code].parents] for code in codes]
        lineage = incidence([[number[a] for a in (c, *above[c])] for c in codes], len(codes))
        depths = np.array([vocabulary.depth(code) for code in codes])
        predicted = (depths < levels) @ lineage > 0
        return cls(codes, depths, predicted, incidence(parents, len(codes)), lineage)

    def matrix(self, codes: Iterable[Collection[str]]) -> csr_array:
        """A row for each document, marking its codes."""
        number = {code: at for at, code in enumerate(self.codes)}
        return incidence([[number[code] for code in its] for its in codes], len(self.codes))

    def closed(self, marked: csr_array) -> csr_array:
        """The same with every code's ancestors marked too."""
        return binary(marked @ self.lineage)
