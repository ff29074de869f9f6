"""Small operations on arrays that the methods share."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]


def ones_at(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """A matrix that counts how often each cell is named."""
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), cells), shape=shape)


def flattened(rows: Sequence[Collection[int]]) -> tuple[Array, Array]:
    """For every number in the rows, which row it is in, and the number."""
    which = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.int64))
    return which, np.fromiter(chain.from_iterable(rows), np.int64)


def incidence(rows: Sequence[Collection[int]], width: int) -> csr_array:
    return ones_at(*flattened(rows), (len(rows), width))


def members(groups: Array, count: int) -> csr_array:
    """A row for each group, marking the positions that belong to it."""
    return ones_at(groups, np.arange(len(groups)), (count, len(groups)))


def binary(matrix: csr_array) -> csr_array:
    return (matrix > 0).astype(np.float32).tocsr()


def find(ordered: Array, values: Array) -> tuple[Array, Array]:
    """Which of the values the sorted array has, and where it has those."""
    at = np.searchsorted(ordered, values)
    found = at < len(ordered)
    found[found] = ordered[at[found]] == values[found]
    return found, at[found]


def cell_numbers(rows: Array, columns: Array, width: int) -> Array:
    """One number for each cell of a matrix, rising row by row."""
    return rows.astype(np.int64) * width + columns


def holds(matrix: csr_array, rows: Array, columns: Array) -> Array:
    """Whether each of these cells is filled."""
    if not len(rows):
        return np.zeros(0, bool)
    matrix.sum_duplicates()  # Lets SciPy bisect a row instead of reading it through.
    return np.asarray(matrix[rows, columns]) > 0


def group_max(groups: Array, values: Array, count: int) -> Array:
    """The greatest value in each group, and at least 0."""
    greatest = np.zeros(count, np.float32)
    np.maximum.at(greatest, groups, values.astype(np.float32))
    return greatest


def group_ranks(groups: Array, values: Array) -> Array:
    """Each value's rank in its group, 0 for the greatest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
