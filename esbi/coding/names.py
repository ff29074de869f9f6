"""How fully a clause spells out a code's label or one of its synonyms.

This finds codes that no training document has. Parts of words count, so that an inflected form, a
compound or a cognate in another language is a partial match.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from esbi.coding.arrays import Array, binary, members
from esbi.coding.tokens import Bag, Tokens
from esbi.vocabulary import Concept

_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_LEAST_SHARE = 0.45
_COMMON = 1000
_CLAUSES_AT_ONCE = 1000


def names_of(concepts: Sequence[Concept]) -> tuple[Tokens, Array]:
    """The concepts' names as texts, and the position of each one's concept."""
    names = [
        (name, at)
        for at, concept in enumerate(concepts)
        for name in dict.fromkeys(_ASIDE.sub("", n) for n in (concept.label, *concept.synonyms))
    ]
    return Tokens.of([name for name, _ in names]), np.array([at for _, at in names])


@dataclass(frozen=True)
class Names:
    keys: Array
    weights: csr_array
    """A row for each key and a column for each name."""
    code: Array

    @classmethod
    def of(cls, names: Tokens, code: Array) -> "Names":
        words = binary(names.words_by_text())
        codes = code.max() + 1
        bearers = binary(members(code, codes) @ words).sum(axis=0)
        # Words such as "of" and "unspecified" tell nothing, and would match most names.
        rarity = np.where(bearers > _COMMON, 0, 1 - np.log(bearers) / np.log(codes + 1))
        per_key = diags_array((rarity / names.keys_of_word.sum(axis=1)).astype(np.float32))
        return cls(names.keys, (words @ per_key @ names.keys_of_word).T.tocsr(), code)

    def matches(self, texts: Tokens) -> tuple[Array, ...]:
        """For each good match: the text, the code, the share of the name found, and its weight."""
        return tuple(map(np.concatenate, zip(*self._matches(texts), strict=True)))

    def _matches(self, texts: Tokens) -> Iterator[tuple[Array, ...]]:
        keys_of_word = Bag(texts.keys, texts.keys_of_word).over(self.keys)
        clauses = binary(texts.words_by_clause() @ keys_of_word)
        whole = self.weights.sum(axis=0)
        for start in range(0, max(clauses.shape[0], 1), _CLAUSES_AT_ONCE):
            found = (clauses[start : start + _CLAUSES_AT_ONCE] @ self.weights).tocoo()
            good = found.data > _LEAST_SHARE * whole[found.col]
            clause, name, weight = start + found.row[good], found.col[good], found.data[good]
            yield texts.text_of_clause[clause], self.code[name], weight / whole[name], weight
