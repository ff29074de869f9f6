"""The learned part: a network that shortlists candidates, then trees and networks that rank."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from esbi.core.files import replacing, resource
from esbi.core.trees import Trees
from esbi.terms.auto.lexicon import Floats

_PREFIXES = ("first_", "second_", "trees_", "pages_")
LIMIT = 4
"""Standard deviations; an input beyond them is treated as if it lay there."""


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of rectifiers. Several side by side are again one such network."""

    centre: Floats
    scale: Floats
    weights: Floats
    biases: Floats
    outputs: Floats

    def raw(self, rows: Floats) -> Floats:
        inputs = ((rows - self.centre) / self.scale).clip(-LIMIT, LIMIT)
        return np.maximum(inputs @ self.weights + self.biases, 0) @ self.outputs

    def to_arrays(self, prefix: str) -> dict[str, Floats]:
        return {prefix + field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], prefix: str) -> Self:
        return cls(*(arrays[prefix + field.name] for field in fields(cls)))


@dataclass(frozen=True, eq=False)
class Ranker:
    first: Network
    """Scores every candidate from its own features."""
    second: Network
    trees: Trees
    """These two score the shortlist, with the features of relatives too."""


@dataclass(frozen=True, eq=False)
class Model:
    ranker: Ranker
    pages: Network
    """The log-odds that an indexer would cite a page that mentions a heading."""

    def save(self, path: Path) -> None:
        ranker = self.ranker
        parts = ranker.first, ranker.second, ranker.trees, self.pages
        arrays: dict[str, Any] = {}
        for prefix, part in zip(_PREFIXES, parts, strict=True):
            arrays |= part.to_arrays(prefix)
        with replacing(path) as aside:
            np.savez_compressed(aside, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        first, second, trees, pages = _PREFIXES
        with np.load(path) as arrays:
            ranker = Ranker(
                Network.from_arrays(arrays, first),
                Network.from_arrays(arrays, second),
                Trees.from_arrays(arrays, trees),
            )
            return cls(ranker, Network.from_arrays(arrays, pages))


@cache
def shipped_model() -> Model:
    return Model.load(resource("auto", "model.npz"))


def as_rows(columns: Mapping[str, np.ndarray]) -> Floats:
    return np.array(list(columns.values()), np.float32).T
