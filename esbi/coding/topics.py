"""How much a text's words as a whole suggest each code: ridge regression on TF-IDF."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from esbi.coding.arrays import Array, binary

_PENALTY = 0.5
_DOCUMENTS_AT_ONCE = 2500


@dataclass(frozen=True)
class Topics:
    rarity: Array
    examples: csr_array
    """A row for each cue and a column for each training document."""
    codes: Array
    votes: Array
    """What likeness to each training document says for each of `codes`."""

    @classmethod
    def learn(cls, counts: csr_array, usable: Array, marked: csr_array, codes: Array) -> "Topics":
        documents = counts.shape[0]
        frequencies = binary(counts).sum(axis=0)
        rarity = (np.log((1 + documents) / (0.5 + frequencies)) * usable).astype(np.float32)
        rows = _unit_rows(counts, rarity)
        # The cost is cubic in the documents, so a large set is solved in parts and averaged.
        parts = -(-documents // _DOCUMENTS_AT_ONCE)
        votes = np.zeros((documents, len(codes)), np.float32)
        for part in (slice(first, None, parts) for first in range(parts)):
            likeness = (rows[part] @ rows[part].T).toarray()
            likeness[np.diag_indices_from(likeness)] += _PENALTY
            votes[part] = np.linalg.solve(likeness, marked[part][:, codes].toarray()) / parts
        return cls(rarity, rows.T.tocsr(), codes, votes)

    def scores(self, counts: csr_array) -> Array:
        """A row for each text and a column for each of `codes`."""
        return (_unit_rows(counts, self.rarity) @ self.examples).toarray() @ self.votes


def _unit_rows(counts: csr_array, rarity: Array) -> csr_array:
    rows = counts.log1p() @ diags_array(rarity)
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return (diags_array(1 / np.maximum(lengths, 1e-9)) @ rows).tocsr()
