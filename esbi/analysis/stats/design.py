"""A choices frame as the arrays that the mixed logit is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from esbi.analysis.stats.choices import source_column
from esbi.analysis.stats.variances import Floats

Indexes = NDArray[np.intp]

_MOST_LISTS = 24


class Shape(NamedTuple):
    """How many there are of each; of rows and lists, the most that a question has."""

    subjects: int
    questions: int
    rows: int
    lists: int
    varying: int
    """The coefficients that vary, which come first. Their predictors are 0 or 1."""


@dataclass(frozen=True)
class Design:
    """Alternatives in order of subject, then of choice. Every number counts from 0."""

    shape: Shape
    questions: Sequence[str]
    """Their ids, by number."""
    x: Floats
    """Shaped (alternatives, predictors)."""
    chosen: NDArray[np.bool_]
    choice_starts: Indexes
    """Each choice's first alternative."""
    subject: Indexes
    question: Indexes
    row: Indexes
    """Among its question's."""
    list: Indexes
    """Among its question's. Choices with one number should have much the same alternatives."""

    def subjects_of(self, choices: Indexes | slice) -> int:
        """How many made these choices."""
        return len(np.unique(self.subject[self.choice_starts[choices]]))

    def without(self, question: int) -> "Design":
        kept = np.flatnonzero(self.question != question)
        starts = self.choice_starts[self.question[self.choice_starts] != question]
        numbers = (each[kept] for each in (self.subject, self.question, self.row, self.list))
        x = self.x.take(kept, axis=0)
        return Design(
            self.shape,
            self.questions,
            x,
            self.chosen[kept],
            np.searchsorted(kept, starts),
            *numbers,
        )


def _starts(labels: Indexes) -> Indexes:
    return np.flatnonzero(np.diff(labels, prepend=labels[:1] - 1))


def _in_order(choices: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """By subject and choice, less the choices that have no second alternative."""
    subject, choice = pd.factorize(choices["subject"])[0], choices["choice"].to_numpy(int)
    order = np.lexsort((choice, subject))
    sizes = np.diff(_starts(choice[order]), append=len(order))
    return choices[list(columns)].take(order[np.repeat(sizes > 1, sizes)])


def choice_design(choices: pd.DataFrame, sources: Sequence[str], controls: Sequence[str]) -> Design:
    """Of a `choices_frame`. The predictors are the sources, head, the controls, and others."""
    predictors = [*map(source_column, sources), "head", *controls]
    labels = "subject", "question", "text", "condition"
    choices = _in_order(choices, "choice", "chosen", *labels, *predictors)
    x = np.stack([choices[column].to_numpy(float) for column in predictors], axis=1)
    head = choices["head"].to_numpy(bool)
    x[head, : len(sources)] = 0
    subject, question, text, condition = (pd.factorize(choices[label])[0] for label in labels)
    # A head row stands for other terms in each condition, and so may draw more or fewer clicks.
    others = head[:, None] & (condition[:, None] == np.arange(1, condition.max(initial=0) + 1))
    x = np.hstack([x, others]) if others.size else x
    row = _ranks_within(question, 2 * text + head)
    starts, chosen = _starts(choices["choice"].to_numpy(int)), choices["chosen"].to_numpy(bool)
    numbers = subject, question, row, _like_lists(question, row, chosen, starts)
    shape = Shape._make([*(int(each.max(initial=-1)) + 1 for each in numbers), len(sources) + 1])
    return Design(shape, [*map(str, choices["question"].unique())], x, chosen, starts, *numbers)


def _like_lists(
    question: Indexes, row: Indexes, chosen: NDArray[np.bool_], starts: Indexes
) -> Indexes:
    """Choices are alike if the same row is the most popular of their alternatives."""
    if not len(starts):
        return starts
    row = question * (row.max() + 1) + row
    popularity = np.bincount(row, chosen) / (np.bincount(row) + 1)
    favourite = np.maximum.reduceat(popularity.argsort(kind="stable").argsort()[row], starts)
    # The rarest kinds of a question share a number, which bounds the work.
    lists = np.minimum(_ranks_within(question[starts], favourite), _MOST_LISTS - 1)
    return lists.repeat(np.diff(starts, append=len(row)))


def _ranks_within(groups: Indexes, labels: Indexes) -> Indexes:
    """Each label's number among those of its group, the most frequent first."""
    width = labels.max(initial=0) + 1
    pair, pairs = pd.factorize(groups * width + labels)
    order = np.lexsort((-np.bincount(pair), pairs // width))
    group = pairs[order] // width
    ranks = np.empty(len(pairs), np.intp)
    ranks[order] = np.arange(len(pairs)) - np.searchsorted(group, group)
    return ranks[pair]
