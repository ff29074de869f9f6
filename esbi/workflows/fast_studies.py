"""Whole simulated studies as data frames, made in milliseconds, for power and calibration."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, roots_hermitenorm

from esbi.analysis.stats.choices import Click, SeenRow, choices_frame, source_column
from esbi.analysis.stats.design import Indexes
from esbi.core.errors import StudyError
from esbi.simulate.subject import Look
from esbi.simulate.taste import Taste, blind_appeal
from esbi.workflows.simulate import SimulatedRun

_NORMAL = roots_hermitenorm(60)


def search_clicks(subject: str, looks: Iterable[Look]) -> Iterator[Click]:
    """A simulated subject's clicks in search results."""
    for look in looks:
        if look.query:
            seen = [SeenRow(*row) for row in look.rows]
            where = subject, look.question.id, look.question.question, look.query, seen
            for turn, chosen in enumerate(look.clicks):
                yield Click(*where, chosen, look.clicks[:turn], look.condition)


class ResultLists:
    """The lists that simulated subjects clicked in, to be chosen from afresh."""

    def __init__(self, runs: Iterable[SimulatedRun], sources: Sequence[str]) -> None:
        self.looks: list[Look] = []
        self._of_run: list[Indexes] = []
        for run in runs:
            looks = [look for look in run.looks if look.query and look.clicks and look.rows[1:]]
            if looks:
                self._of_run.append(np.arange(len(looks)) + len(self.looks))
                self.looks += looks
        if not self.looks:
            problem = "No search with the questions' words finds a term."
            raise StudyError(problem, "Check that the questions are about this book.")
        firsts = (next(search_clicks("", [look])) for look in self.looks)
        rows = choices_frame(firsts, sources).rename(columns={"choice": "look"})
        appeal = [blind_appeal(k.rows, k.query, k.question.question) for k in self.looks]
        # As numbers, which are several times quicker to copy.
        codes = {
            name: rows[name].cat.codes.astype(int) for name in ("question", "text", "condition")
        }
        self._rows = rows.drop(columns=["subject", "version"]).assign(
            appeal=np.concatenate(appeal), **codes
        )
        self._sizes = np.array([len(look.rows) for look in self.looks])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._question = codes["question"].to_numpy()[self._starts]
        self.questions = int(self._question.max()) + 1
        # A click on the last row left is no choice.
        self._clicks = np.minimum([len(look.clicks) for look in self.looks], self._sizes - 1)

    def sample(
        self, subjects: int, clicks: int | None, rng: np.random.Generator, questions: int = 0
    ) -> pd.DataFrame:
        """The rows that new subjects see, with the `list` and how many `clicks` it will get.

        Each subject has lists of one run: all of them, or a draw that adds up to `clicks`. With
        more `questions` than the study has, the lists of one stand for several.
        """
        asked = np.resize(rng.permutation(self.questions), questions or self.questions)
        is_asked = asked[:, None] == self._question
        runs = (rng.integers(len(self._of_run)) + np.arange(subjects)) % len(self._of_run)
        drawn = [self._draw(self._of_run[run], is_asked, clicks, rng) for run in runs]
        question, looks, counts = np.hstack(drawn)
        subject = np.repeat(np.arange(subjects), [each.shape[1] for each in drawn])
        at, owner = _ranges(self._starts[looks], self._sizes[looks])
        return self._rows.take(at).assign(
            list=owner, subject=subject[owner], question=question[owner], clicks=counts[owner]
        )

    def _draw(
        self,
        looks: Indexes,
        is_asked: NDArray[np.bool_],
        clicks: int | None,
        rng: np.random.Generator,
    ) -> Indexes:
        question, at = np.nonzero(is_asked[:, looks])
        if clicks is None or not len(at):
            return np.array([question, looks[at], self._clicks[looks[at]]])
        order = np.resize(rng.permutation(len(at)), clicks)
        question, looks = question[order], looks[at[order]]
        counts = np.diff(np.minimum(np.cumsum(self._clicks[looks]), clicks), prepend=0)
        return np.array([question, looks, counts])[:, counts > 0]


def _ranges(starts: Indexes, sizes: Indexes) -> tuple[Indexes, Indexes]:
    """The ranges end to end, and for each number the range that it came from."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner], owner


def scored(rows: pd.DataFrame, taste: Taste, rng: np.random.Generator) -> pd.DataFrame:
    """A sample with the `score` that simulated subjects of this taste give each row."""
    subject, question, text, head = (
        rows[name].to_numpy() for name in ("subject", "question", "text", "head")
    )
    likings = [taste.log_odds(rng) for _ in range(subject.max(initial=0) + 1)]
    row, met = pd.factorize((2 * text + head) * (question.max(initial=0) + 1) + question)
    score = rows["appeal"].to_numpy() + rng.gumbel(size=len(rows))
    score += rng.normal(0, taste.term_sd, len(met))[row]
    for source in taste.prefer:
        liking = np.array([each[source] for each in likings])
        score += liking[subject] * rows[source_column(source)].to_numpy()
    return rows.assign(score=score)


def clicked(rows: pd.DataFrame) -> pd.DataFrame:
    """The choices frame of a scored sample, in whose lists the best rows are clicked in turn."""
    owner = rows["list"].to_numpy()
    sizes = np.bincount(owner)
    starts = np.cumsum(sizes) - sizes
    best_first = np.lexsort((-rows["score"].to_numpy(), owner))
    lists = np.arange(len(sizes))
    turn, of_list = _ranges(np.zeros_like(lists), rows["clicks"].to_numpy()[starts])
    at, choice = _ranges(starts[of_list] + turn, sizes[of_list] - turn)
    chosen = np.diff(choice, prepend=-1) > 0
    return rows.take(best_first[at]).assign(choice=choice, chosen=chosen)


class Attempts(NamedTuple):
    subject: Indexes
    question: Indexes
    condition: Indexes
    ease: NDArray[np.float64]
    """In log-odds, about 0: all that subject, question and condition add by chance."""


class Abilities(NamedTuple):
    """How the log-odds of answering vary. Questions differ among themselves with an SD of 1."""

    sd: float
    """Between subjects; what suits one subject in one condition has half of it."""
    term_sd: float
    """Of how well one condition's terms serve one question."""

    @property
    def total_sd(self) -> float:
        return float(np.sqrt(1.25 * self.sd**2 + 1 + self.term_sd**2))

    def share(self, log_odds: float) -> float:
        """Of questions answered, over all subjects and questions."""
        points, weights = _NORMAL
        return float(np.average(expit(log_odds + self.total_sd * points), weights=weights))

    def log_odds(self, share: float) -> float:
        return brentq(lambda log_odds: self.share(log_odds) - share, -60, 60)

    def attempts(
        self, subjects: int, questions: int, conditions: int, within: bool, rng: np.random.Generator
    ) -> Attempts:
        """Every subject meets every question, in a random order that the blocks cut up."""
        subject, place = np.divmod(np.arange(subjects * questions), questions)
        question = rng.permuted(place.reshape(subjects, questions), axis=1).ravel()
        condition = (subject + within * (place * conditions // questions)) % conditions
        ease = rng.normal(0, self.sd, subjects)[subject] + rng.normal(0, 1, questions)[question]
        ease += rng.normal(0, self.sd / 2, (subjects, conditions))[subject, condition]
        ease += rng.normal(0, self.term_sd, (questions, conditions))[question, condition]
        return Attempts(subject, question, condition, ease)
