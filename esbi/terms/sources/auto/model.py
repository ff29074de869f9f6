"""The learned part: one network ranks headings, and another chooses their pages."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from esbi.core.files import replacing, resource
from esbi.terms.sources.auto.lexicon import Floats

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
class Model:
    headings: Network
    """The higher, the likelier that an indexer would make a candidate a heading."""
    pages: Network
    """The log-odds that an indexer would cite a page that mentions a heading."""

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = self.headings.to_arrays("headings_") | self.pages.to_arrays(
            "pages_"
        )
        with replacing(path) as aside:
            np.savez_compressed(aside, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(*(Network.from_arrays(arrays, name) for name in ("headings_", "pages_")))


@cache
def shipped_model() -> Model:
    return Model.load(resource("auto", "model.npz"))


def as_rows(columns: Mapping[str, np.ndarray]) -> Floats:
    return np.array(list(columns.values()), np.float32).T
