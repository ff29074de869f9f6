"""Which cues call for which codes.

Many cues go with a code by accident, above all with a rare one. So the cues of a document compete
to explain each of its codes, and after a few rounds of expectation maximisation the credit has
gone to the few that explain most. A cue that is in one of the code's names has a head start.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array, cell_numbers, group_ranks, holds, members

_LEAST_PRECISION = 0.08
_CUES_PER_CODE = 60
_MORE_CUES_PER_EXAMPLE = 3
_MOST_CUES_PER_CODE = 2500
_RARE = 2
_NAME_ADVANTAGE = 2
_ROUNDS = 6
_CODES_AT_ONCE = 256
_EXAMPLES_AT_ONCE = 4000


@dataclass(frozen=True)
class Links:
    """Each array has an element for each link from a cue to a code."""

    cue: Array
    code: Array
    strength: Array
    """The share of the documents with the cue in which it accounts for the code."""
    precision: Array
    """The share of them that have the code, smoothed."""
    recall: Array
    frequency: Array
    """How many documents have the cue."""
    in_name: Array

    @classmethod
    def learn(cls, cues: csr_array, codes: csr_array, names: csr_array) -> "Links":
        """From the cues and the codes that documents have, and the cues in each code's names."""
        by_cue, by_code = cues.T.tocsr(), codes.T.tocsr()
        examples = np.diff(by_code.indptr)
        used = np.flatnonzero(examples)
        load = np.cumsum(1 / _CODES_AT_ONCE + examples[used] / _EXAMPLES_AT_ONCE).astype(int)
        batches = np.split(used, np.flatnonzero(np.diff(load)) + 1)
        parts = [_links(batch, cues, by_cue, by_code, names) for batch in batches]
        cue, code, *figures = map(np.concatenate, zip(*parts, strict=True))
        return cls(cue.astype(np.int32), code.astype(np.int32), *map(_single, figures))

    def fired(self, counts: csr_array) -> tuple[Array, Array, Array]:
        """For each link whose cue a document has: the document, the link, the cue's count."""
        fired = (counts @ members(self.cue, counts.shape[1])).tocoo()
        return fired.row, fired.col, fired.data


def _single(values: Array) -> Array:
    return values.astype(np.float32)


def _links(
    batch: Array, cues: csr_array, by_cue: csr_array, by_code: csr_array, names: csr_array
) -> list[Array]:
    """The fields of `Links` for some codes."""
    documents = cues.shape[0]
    frequencies, examples = np.diff(by_cue.indptr), np.diff(by_code.indptr)

    shared = (by_code[batch] @ cues).tocoo()
    keep = shared.data >= _LEAST_PRECISION * frequencies[shared.col]
    code, cue, both = batch[shared.row[keep]], shared.col[keep], shared.data[keep]
    in_name = holds(names, code, cue)
    keep = (both > 1) | in_name | (examples[code] <= _RARE) & (frequencies[cue] <= _RARE)
    code, cue, both, in_name = code[keep], cue[keep], both[keep], in_name[keep]

    prior = examples[code] / documents
    precision = (both + prior) / (frequencies[cue] + 1)
    advantage = 1 + _NAME_ADVANTAGE * in_name
    promise = advantage * precision * np.log(precision / prior) * both**2 / (both + 1)
    room = np.minimum(_CUES_PER_CODE + _MORE_CUES_PER_EXAMPLE * examples[code], _MOST_CUES_PER_CODE)
    keep = (promise > 0) & (group_ranks(code, promise) < room)
    code, cue, both, in_name, prior, precision, advantage = (
        values[keep] for values in (code, cue, both, in_name, prior, precision, advantage)
    )

    link, document = by_cue[cue].multiply(by_code[code]).tocoo().coords
    _, case = np.unique(cell_numbers(code[link], document, documents), return_inverse=True)
    # A code may have no cue at all in a document; this claim competes with the rest.
    unexplained = 0.003 + 0.02 * prior[link]
    recall = both / examples[code]
    strength = precision * recall
    for _ in range(_ROUNDS):
        claims = (strength * advantage)[link]
        shares = claims / (np.bincount(case, claims)[case] + unexplained)
        strength = np.bincount(link, shares, len(cue)) / (frequencies[cue] + 1)

    keep = (strength > 0.002) | (precision * recall > 0.1)
    fields = cue, code, strength, precision, recall, frequencies[cue], in_name
    return [values[keep] for values in fields]
