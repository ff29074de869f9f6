"""What other books' indexers did with the same phrase, or with phrases that share a word with it.

A tally is kept for each phrase, and for each word in each of several roles. It holds no text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from esbi.core.build import Ints
from esbi.terms.sources.auto.features import Columns, Described
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.text import shifted

ROLES = ("phrase", "last", "first", "before", "after", "aspect")
COUNTS = ("authors", "taken", "expected", "rate")
"""How many authors have it; how often it was indexed, and how often its frequency alone would
have it so; and the sum of its uses per 100,000 tokens."""
_LEVELS = 20


def tally_keys(role: str, codes: Ints) -> NDArray[np.uint32]:
    return (codes * len(ROLES) + ROLES.index(role)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Precedents:
    keys: NDArray[np.uint32]
    """Ascending."""
    counts: Floats
    """A row of `COUNTS` for each key."""

    @classmethod
    def summed(cls, keys: Sequence[np.ndarray], counts: Sequence[np.ndarray]) -> Self:
        distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
        sums = [np.bincount(rows, column) for column in np.vstack(counts).T]
        return cls(distinct, np.array(sums, np.float32).T)

    def to_arrays(self) -> dict[str, Any]:
        """As steps between keys and on a scale of 256 levels, which compress well."""
        levels = (_LEVELS * np.log1p(self.counts)).round().clip(0, 255).astype(np.uint8)
        steps = np.diff(self.keys, prepend=0).astype(np.uint32)
        return {"precedent_steps": steps, "precedent_levels": levels.T.copy()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        counts = np.expm1(np.arange(256, dtype=np.float32) / _LEVELS)[arrays["precedent_levels"].T]
        return cls(np.cumsum(arrays["precedent_steps"], dtype=np.uint32), counts)

    def of(self, role: str, codes: Ints) -> Columns:
        wanted, back = np.unique(tally_keys(role, codes), return_inverse=True)
        rows = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        counts = (self.counts[rows] * (self.keys[rows] == wanted)[:, None]).astype(np.float32)
        tally = dict(zip(COUNTS, counts.T, strict=True))
        tally["lift"] = np.log((tally["taken"] + 0.5) / (tally["expected"] + 0.5))
        return {name: values[back] for name, values in tally.items()}


def role_codes(described: Described) -> dict[str, Ints]:
    """For each candidate, its own code and those of its two ends."""
    found, codes = described.found, described.found.text.codes
    whole = found.codes.copy()
    people = list(found.persons)
    whole[people] = codes[described.last[people]]
    return {"phrase": whole, "last": codes[described.last], "first": codes[described.first]}


def neighbour_codes(described: Described) -> dict[str, Ints]:
    """For each mention, the nearest words on either side that are more than a link."""
    found, codes = described.found, described.found.text.codes
    neighbours = {}
    for role, step, ends in (("before", -1, found.firsts), ("after", 1, found.lasts)):
        nearest = shifted(codes, step)
        for distance in (2, 3):
            nearest = np.where(nearest == 0, shifted(codes, step * distance) + distance, nearest)
            nearest[nearest == distance] = 0
        neighbours[role] = nearest[ends]
    return neighbours


def precedent_features(described: Described, precedents: Precedents) -> Columns:
    found, codes = described.found, role_codes(described)
    columns: Columns = {}
    for name, role, whose in (
        ("phrase", "phrase", "phrase"),
        ("last_alone", "phrase", "last"),
        ("first_alone", "phrase", "first"),
        ("last", "last", "last"),
        ("first", "first", "first"),
        ("last_aspect", "aspect", "last"),
        ("first_aspect", "aspect", "first"),
    ):
        tally = precedents.of(role, codes[whose])
        columns[f"{name}_lift"] = tally["lift"]
        columns[f"{name}_taken"] = np.log1p(tally["taken"])
        if role == "phrase":
            columns[f"{name}_authors"] = np.log1p(tally["authors"])
            columns[f"{name}_usual_rate"] = np.log1p(tally["rate"])
    rate = np.log(1e5 * found.counts / found.text.size)
    columns["unusual_rate"] = rate - columns["phrase_usual_rate"]
    for role, neighbours in neighbour_codes(described).items():
        lift = precedents.of(role, neighbours)["lift"]
        columns[f"{role}_lift"] = found.mean(lift)
        columns[f"{role}_best_lift"] = found.highest(lift)
    return columns
