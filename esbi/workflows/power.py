"""How many subjects a study needs, found by analysing many simulated studies of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

from esbi.analysis.stats.choices import Click, SeenRow, choices_frame, source_column
from esbi.analysis.stats.preference import fit_choices
from esbi.analysis.stats.results import Odds, TooLittleData
from esbi.core.errors import EsbiError, StudyError
from esbi.core.events import Mode
from esbi.core.progress import Progress, silent
from esbi.run.admission import Admission
from esbi.run.plan import shown_together
from esbi.simulate.subject import Look
from esbi.simulate.taste import Taste, blind_appeal
from esbi.study.folder import Study
from esbi.workflows.simulate import SimulatedRun, simulated_runs

SIMULATED_SIZES = (3, 5, 7, 10, 14, 20, 28, 40)
PROJECTED_SIZES = (60, 80, 120, 160, 240, 320, 500, 750, 1000)
_SCOUTS = 24
"""Subjects who go through the real run to gather lists. Up to four conditions share them evenly."""

_Estimates = list[Odds | TooLittleData]


def search_clicks(subject: str, looks: Iterable[Look]) -> Iterator[Click]:
    """A simulated subject's clicks in search results."""
    for look in looks:
        if look.query:
            seen = [SeenRow(*row) for row in look.rows]
            where = subject, look.question.id, look.question.question, look.query, seen
            for turn, chosen in enumerate(look.clicks):
                yield Click(*where, chosen, look.clicks[:turn])


class ResultLists:
    """The fast path: the lists that simulated subjects clicked in, to be chosen from afresh."""

    def __init__(self, runs: Iterable[SimulatedRun], sources: Sequence[str]) -> None:
        self.looks: list[Look] = []
        self._of_run: list[NDArray[np.intp]] = []
        for run in runs:
            looks = [look for look in run.looks if look.query and look.clicks and look.rows[1:]]
            if looks:
                self._of_run.append(np.arange(len(looks)) + len(self.looks))
                self.looks += looks
        if not self.looks:
            problem = "No search with the questions' words finds a term."
            raise StudyError(problem, "Check that the questions are about this book.")
        firsts = (next(search_clicks("", [look])) for look in self.looks)
        self._rows = choices_frame(firsts, sources).rename(columns={"choice": "look"})
        self._rows["appeal"] = np.concatenate(
            [blind_appeal(look.rows, look.query, look.question.question) for look in self.looks]
        )
        self._sizes = np.array([len(look.rows) for look in self.looks])
        # A click on the last row left is no choice.
        self._clicks = np.minimum([len(look.clicks) for look in self.looks], self._sizes - 1)

    def sample(self, subjects: int, clicks: int | None, rng: np.random.Generator) -> pd.DataFrame:
        """The rows that new subjects see, with the `list` and how many `clicks` it will get.

        Each subject has lists of one run: all of them, or a draw that adds up to `clicks`.
        """
        runs = (rng.integers(len(self._of_run)) + np.arange(subjects)) % len(self._of_run)
        drawn = [self._draw(self._of_run[run], clicks, rng) for run in runs]
        looks, counts = np.hstack(drawn)
        subject = np.repeat(np.arange(subjects), [each.shape[1] for each in drawn])
        starts = np.cumsum(self._sizes) - self._sizes
        at, owner = _ranges(starts[looks], self._sizes[looks])
        return self._rows.take(at).assign(list=owner, subject=subject[owner], clicks=counts[owner])

    def _draw(
        self, looks: NDArray[np.intp], clicks: int | None, rng: np.random.Generator
    ) -> NDArray[np.intp]:
        if clicks is None:
            return np.array([looks, self._clicks[looks]])
        looks = np.resize(rng.permutation(looks), clicks)
        counts = np.diff(np.minimum(np.cumsum(self._clicks[looks]), clicks), prepend=0)
        return np.array([looks, counts])[:, counts > 0]


def _ranges(starts: NDArray[np.intp], sizes: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
    """The ranges end to end, and for each number the range that it came from."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner], owner


def scored(rows: pd.DataFrame, taste: Taste, rng: np.random.Generator) -> pd.DataFrame:
    """A sample with the `score` that simulated subjects of this taste give each row."""
    subject = rows["subject"].to_numpy()
    likings = [taste.log_odds(rng) for _ in range(subject[-1] + 1)]
    score = rows["appeal"].to_numpy() + rng.gumbel(size=len(rows))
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


@dataclass(frozen=True)
class PowerAt:
    subjects: int
    power: float
    """The share of studies whose 95% interval lies above 1."""
    projected: bool
    """Scaled from the largest simulated size rather than simulated."""


@dataclass(frozen=True)
class PowerCurve:
    first: str
    second: str
    odds: float
    points: list[PowerAt]
    needed: int | None
    """The subjects that give the wanted power; None if no size in `points` does."""
    obstacle: str
    """Why most studies of the largest simulated size gave no odds, if they gave none."""


def power(
    study: Study,
    prefer: Sequence[str],
    sd: float = 1,
    clicks: int = 30,
    wanted: float = 0.8,
    studies: int = 200,
    seed: int = 0,
    progress: Progress = silent,
) -> list[PowerCurve]:
    """A curve for each pair of sources of which the first is preferred. No run is stored."""
    admission = Admission(study, Mode.SIMULATED)
    sources = admission.finder.build.sources
    taste = Taste.parse(prefer, sd, sources)
    odds = {source: taste.prefer.get(source, 1) for source in sources}
    pairs = [(a, b) for a, b in permutations(sources, 2) if odds[a] > odds[b]]
    if not pairs:
        remedy = "Give --prefer odds by which two of the study's sources differ."
        raise EsbiError("There is no preference to detect.", remedy)
    if not (pairs := [pair for pair in pairs if shown_together(study.settings.protocol, pair)]):
        problem = "No condition shows a preferred source beside another, so there are no odds."
        raise EsbiError(problem, "Prefer one of two sources that a condition shows together.")
    if not 0 < wanted < 1:
        raise EsbiError(f"--power cannot be {wanted:g}.", "Give a share, such as 0.8.")
    progress("Gathering result lists", 0)
    lists = ResultLists(simulated_runs(admission, taste, seed, range(1, _SCOUTS + 1)), sources)
    rng = np.random.default_rng(seed)
    found: dict[tuple[str, str], dict[int, _Estimates]] = {pair: {} for pair in pairs}
    for size in SIMULATED_SIZES:
        for number in range(studies):
            progress(f"Simulating studies of {size} subjects", number / studies)
            choices = clicked(scored(lists.sample(size, clicks, rng), taste, rng))
            model = fit_choices(choices, sources)
            for pair in pairs:
                estimate = model if isinstance(model, TooLittleData) else model.preference[pair]
                found[pair].setdefault(size, []).append(estimate)
        if all(_detected(found[pair][size]) >= wanted for pair in pairs):
            break
    return [_curve(a, b, odds[a] / odds[b], found[a, b], wanted) for a, b in pairs]


def _detected(estimates: _Estimates) -> float:
    return sum(isinstance(each, Odds) and each.low > 1 for each in estimates) / len(estimates)


def _curve(
    first: str, second: str, odds: float, found: dict[int, _Estimates], wanted: float
) -> PowerCurve:
    points = [PowerAt(size, _detected(estimates), False) for size, estimates in found.items()]
    largest = points[-1].subjects
    reasons = [each.reason for each in found[largest] if isinstance(each, TooLittleData)]
    if 2 * len(reasons) > len(found[largest]):
        return PowerCurve(first, second, odds, points, None, max(reasons, key=reasons.count))
    reach = np.mean([math.log(e.high / e.odds) for e in found[largest] if isinstance(e, Odds)])
    error = reach / stdtrit(largest - 1, 0.975)
    for size in PROJECTED_SIZES:
        if points[-1].power < wanted:
            signal = math.log(odds) / (error * math.sqrt(largest / size))
            points.append(PowerAt(size, float(ndtr(signal - stdtrit(size - 1, 0.975))), True))
    return PowerCurve(first, second, odds, points, _needed(points, wanted), "")


def _needed(points: list[PowerAt], wanted: float) -> int | None:
    """Where the line through the points last rises to the wanted power."""
    short = [at for at, point in enumerate(points) if point.power < wanted]
    if not short:
        return points[0].subjects
    if short[-1] + 1 == len(points):
        return None
    ends = points[short[-1] : short[-1] + 2]
    return math.ceil(np.interp(wanted, [p.power for p in ends], [p.subjects for p in ends]))
