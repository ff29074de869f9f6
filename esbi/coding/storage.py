"""Nested dataclasses as one NumPy archive of plain arrays, which runs no code when it is read."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array

_SPARSE_PARTS = ("data", "indices", "indptr")


def to_arrays(value: Any, name: str) -> Iterator[tuple[str, Array]]:
    if is_dataclass(value):
        yield f"{name}.class", np.array(type(value).__name__)
        for field in fields(value):
            yield from to_arrays(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, csr_array):
        for part in (*_SPARSE_PARTS, "shape"):
            yield f"{name}.{part}", np.asarray(getattr(value, part))
    elif isinstance(value, np.ndarray):
        yield name, value
    else:
        yield f"{name}.json", np.frombuffer(json.dumps(value).encode(), np.uint8)


def from_arrays(arrays: Mapping[str, Array], name: str, annotation: Any) -> Any:
    """Only the classes that the annotations name are made. Raises KeyError or ValueError."""
    if f"{name}.class" in arrays:
        allowed = {kind.__name__: kind for kind in get_args(annotation) or [annotation]}
        kind = allowed[str(arrays[f"{name}.class"])]
        hints = get_type_hints(kind)
        return kind(*(from_arrays(arrays, f"{name}.{f.name}", hints[f.name]) for f in fields(kind)))
    if annotation is csr_array:
        parts = tuple(arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        matrix = csr_array(parts, shape=tuple(arrays[f"{name}.shape"]))
        matrix.check_format()
        return matrix
    return arrays[name] if name in arrays else json.loads(arrays[f"{name}.json"].tobytes())
