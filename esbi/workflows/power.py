"""How many subjects and questions a study needs, found by analysing simulated studies of it.

Counting the studies that detect an effect would take thousands of fits for each size. Instead each
study gives the width of its interval, a smooth surface over subjects and questions is fitted to
those widths, and power is the chance that an estimate lies further than that from zero.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, cycle, islice, permutations, product

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit, ndtr

from esbi.analysis.stats.means import group_means
from esbi.analysis.stats.preference import preference_only
from esbi.analysis.stats.results import TooLittleData
from esbi.analysis.stats.variances import Floats
from esbi.core.errors import EsbiError, StudyError
from esbi.core.events import Mode
from esbi.core.progress import Progress, silent
from esbi.run.admission import Admission
from esbi.run.plan import shown_together
from esbi.run.readiness import require_questions
from esbi.simulate.taste import Taste, check_spreads, named_number
from esbi.study.folder import Study
from esbi.workflows.fast_studies import Abilities, ResultLists, clicked, scored
from esbi.workflows.simulate import simulated_runs

SIMULATED_SIZES = (5, 10, 14, 28, 60)
CONDITION_SIZES = (6, 12, 30, 90, 240)
"""Fits of conditions are quick, so larger studies are simulated, and three times as many."""
SIZES = (5, 7, 10, 14, 20, 28, 40, 60, 80, 120, 160, 240, 320, 500, 750, 1000)
MORE_QUESTIONS = (1, 2, 4)
"""Multiples of the study's own number. Half of it and twice it are simulated too."""

_SCOUTS = 24
"""Subjects who go through the real run to gather lists. Up to four conditions share them evenly."""
_MOST_QUESTIONS = 1000

_Pair = tuple[str, str]


@dataclass(frozen=True)
class PowerAt:
    subjects: int
    power: float
    """The chance that the 95% interval lies wholly on the right side of no effect."""
    projected: bool
    """Beyond the sizes that were simulated."""


@dataclass(frozen=True)
class Plan:
    questions: int
    needed: int | None
    """The subjects that give the wanted power; None if no size in `points` does."""
    points: list[PowerAt]


@dataclass(frozen=True)
class PowerCurve:
    first: str
    second: str
    odds: float | None
    """For a pair of sources."""
    shares: tuple[float, float] | None
    """For a pair of conditions, the share of questions that each answers."""
    plans: list[Plan]
    """With the study's own questions, and then with more."""
    least_questions: int | None
    """With fewer, no number of subjects in SIZES is enough."""
    obstacle: str
    """Why most simulated studies gave no estimate, if they gave none."""

    @property
    def needed(self) -> int | None:
        return self.plans[0].needed

    @property
    def points(self) -> list[PowerAt]:
        return self.plans[0].points

    def verdict(self, wanted: float) -> list[str]:
        what = (
            f"odds {self.odds:.3g}"
            if self.odds
            else "{:.0%} against {:.0%} answered".format(*self.shares or ())
        )
        pair = f"{self.first} against {self.second}, {what}"
        if self.obstacle:
            return [f"{pair}: cannot be estimated. {self.obstacle}"]
        own, *others = (
            f"about {p.needed}" if p.needed else f"over {SIZES[-1]}" for p in self.plans
        )
        more = (f"with {p.questions}, {n}" for p, n in zip(self.plans[1:], others, strict=True))
        least = self.least_questions or f"over {_MOST_QUESTIONS}"
        return [
            f"{pair}: {own} subjects for {wanted:.0%} power.",
            f"  That is with {self.plans[0].questions} questions; {'; '.join(more)} subjects."
            + f" Even {SIZES[-1]} subjects need {least} questions." * (not self.needed),
        ]


_Outcome = tuple[float, float] | TooLittleData
"""One simulated study's estimate and the top of its interval, on a scale where no effect is 0."""


def power(
    study: Study,
    prefer: Sequence[str] = (),
    sd: float = 1,
    term_sd: float = 1,
    answered: Sequence[str] = (),
    clicks: int = 30,
    wanted: float = 0.8,
    studies: int = 200,
    seed: int = 0,
    progress: Progress = silent,
) -> list[PowerCurve]:
    """A curve for each pair of sources, or of conditions, that differs. No run is stored.

    `prefer` holds texts like "HUM=2", and `answered` texts like "Human=0.8".
    """
    if not (prefer or answered):
        remedy = "Give --prefer SOURCE=ODDS, or --answered CONDITION=SHARE for two conditions."
        raise EsbiError("There is nothing to detect.", remedy)
    if not 0 < wanted < 1:
        raise EsbiError(f"--power cannot be {wanted:g}.", "Give a share, such as 0.8.")
    check_spreads(sd, term_sd)
    shares = _shares(study, answered) if answered else {}
    questions, rng = len(require_questions(study)), np.random.default_rng(seed)
    curves = []
    if prefer:
        odds, outcomes = _preferences(study, (prefer, sd, term_sd), clicks, seed, progress)
        found = _simulated(outcomes, questions, SIMULATED_SIZES, studies, progress)
        for (a, b), ratio in odds.items():
            plans = _plans(found[a, b], math.log(ratio), questions, wanted)
            curves.append(PowerCurve(a, b, ratio, None, *plans))
    if shares:
        protocol = study.settings.protocol
        outcomes = _conditions(study, shares, Abilities(sd, term_sd), rng)
        groups = len(protocol.conditions) if protocol.design == "between" else 1
        sizes = [max(size, 3 * groups) for size in CONDITION_SIZES]
        for (a, b), each in _simulated(outcomes, questions, sizes, 3 * studies, progress).items():
            plans = _plans(each, shares[a] - shares[b], questions, wanted)
            curves.append(PowerCurve(a, b, None, (shares[a], shares[b]), *plans))
    return curves


_Simulator = Callable[[int, int], dict[_Pair, _Outcome]]
"""From the numbers of subjects and questions to one study's outcomes."""
_Found = list[tuple[int, int, _Outcome]]


def _preferences(
    study: Study,
    taste_given: tuple[Sequence[str], float, float],
    clicks: int,
    seed: int,
    progress: Progress,
) -> tuple[dict[_Pair, float], _Simulator]:
    admission = Admission(study, Mode.SIMULATED)
    sources, (prefer, sd, term_sd) = admission.finder.build.sources, taste_given
    taste = Taste.parse(prefer, sd, sources, term_sd)
    odds = {source: taste.prefer.get(source, 1) for source in sources}
    pairs = [(a, b) for a, b in permutations(sources, 2) if odds[a] > odds[b]]
    if not pairs:
        remedy = "Give --prefer odds by which two of the study's sources differ."
        raise EsbiError("There is no preference to detect.", remedy)
    if not (pairs := [pair for pair in pairs if shown_together(study.settings.protocol, pair)]):
        problem = "No condition shows a preferred source beside another, so there are no odds."
        raise EsbiError(problem, "Compare the conditions instead, with --answered.")
    progress("Gathering result lists", 0)
    lists = ResultLists(simulated_runs(admission, taste, seed, range(1, _SCOUTS + 1)), sources)
    alone = {each.name for each in study.settings.protocol.conditions if len(each.sources) < 2}
    rivalled = np.array([look.condition not in alone for look in lists.looks])
    rng = np.random.default_rng(seed)

    def outcomes(subjects: int, questions: int) -> dict[_Pair, _Outcome]:
        choices = clicked(scored(lists.sample(subjects, clicks, rng, questions), taste, rng))
        found = preference_only(choices[rivalled[choices["look"]]] if alone else choices, sources)
        return {
            pair: each
            if isinstance(each := found[pair], TooLittleData)
            else (math.log(each.odds), math.log(each.high))
            for pair in pairs
        }

    return {(a, b): odds[a] / odds[b] for a, b in pairs}, outcomes


def _shares(study: Study, answered: Sequence[str]) -> dict[str, float]:
    names = [condition.name for condition in study.settings.protocol.conditions]
    if len(names) < 2:
        remedy = "Add them under Protocol, or leave --answered out."
        raise StudyError("The study has no two conditions to compare.", remedy)
    shares = {}
    for text in answered:
        name, share = named_number("--answered", text.rstrip("% "), names, "condition")
        shares[name] = share / 100 if share > 1 or text.rstrip().endswith("%") else share
        if not 0 < shares[name] < 1:
            problem = f"--answered “{text}” is not a condition and a share between 0 and 1."
            raise EsbiError(problem, f"Write it as {names[0]}=0.7.")
    if len(set(shares.values())) < 2:
        raise EsbiError(
            "There is no difference to detect.", "Give two conditions different shares."
        )
    return shares


def _conditions(
    study: Study, shares: dict[str, float], abilities: Abilities, rng: np.random.Generator
) -> _Simulator:
    """A condition with no share of its own takes their mean."""
    protocol, usual = study.settings.protocol, float(np.mean(list(shares.values())))
    names = [condition.name for condition in protocol.conditions]
    log_odds = np.array([abilities.log_odds(shares.get(name, usual)) for name in names])
    best_first = sorted(shares, key=shares.__getitem__, reverse=True)
    pairs = [(a, b) for a, b in combinations(best_first, 2) if shares[a] > shares[b]]

    def outcomes(subjects: int, questions: int) -> dict[_Pair, _Outcome]:
        attempts = abilities.attempts(
            subjects, questions, len(names), protocol.design == "within", rng
        )
        chance = expit(log_odds[attempts.condition] + attempts.ease)
        if len(set(attempts.condition)) < len(names):
            return dict.fromkeys(pairs, TooLittleData("There are more conditions than questions."))
        model = group_means(rng.random(len(chance)) < chance, *attempts[:3])
        if isinstance(model, TooLittleData):
            return dict.fromkeys(pairs, model)
        found = {pair: model.difference(*map(names.index, pair)) for pair in pairs}
        return {pair: (each.estimate, each.high) for pair, each in found.items()}

    return outcomes


def _simulated(
    outcomes: _Simulator, questions: int, subjects: Sequence[int], studies: int, progress: Progress
) -> dict[_Pair, _Found]:
    counts = max(questions // 2, min(questions, 4)), questions, 2 * questions
    sizes = list(product(subjects, counts))
    found: dict[_Pair, _Found] = {}
    for done, size in enumerate(islice(cycle(sizes), studies)):
        progress("Simulating studies", done / studies)
        for pair, outcome in outcomes(*size).items():
            found.setdefault(pair, []).append((*size, outcome))
    return found


def _terms(subjects: Floats, questions: Floats) -> Floats:
    """What a squared width is a sum of. Terms count for less as more subjects meet each."""
    across, both = 1 / questions, 1 / np.sqrt(subjects * questions)
    return np.array([1 / subjects, subjects**-2, across, across**2, both, both**2]).T


class _Surface:
    """Power for any numbers of subjects and questions."""

    def __init__(self, found: _Found, truth: float) -> None:
        known = [(s, q, o[0] - truth, o[1] - o[0]) for s, q, o in found if isinstance(o, tuple)]
        subjects, questions, misses, reaches = np.array(known).T
        terms = _terms(subjects, questions)
        usual = terms.sum(1)
        # Each study's error is in proportion to its own width.
        for _ in range(3):
            self._weights = nnls(terms / usual[:, None], reaches**2 / usual)[0]
            usual = terms @ self._weights
        self._reaches = reaches / np.sqrt(usual)
        self._spread = float(np.sqrt(np.mean(misses**2 / usual)))
        self._truth, self._sizes = truth, np.log([subjects, questions]).T

    def power(self, subjects: int, questions: int) -> float:
        size = np.array([subjects, questions], float)
        usual = math.sqrt(_terms(*size) @ self._weights)
        detected = ndtr((self._truth / usual - self._reaches) / self._spread)
        # Studies of about this size say most of how widths scatter about the surface.
        gaps = self._sizes - np.log(size).clip(self._sizes.min(0), self._sizes.max(0))
        return float(np.average(detected, weights=np.exp(-2 * (gaps**2).sum(1))))


def _plans(
    found: _Found, truth: float, questions: int, wanted: float
) -> tuple[list[Plan], int | None, str]:
    reasons = [outcome.reason for *_, outcome in found if isinstance(outcome, TooLittleData)]
    if 2 * len(reasons) >= len(found):
        return [Plan(questions, None, [])], None, max(reasons, key=reasons.count)
    surface = _Surface(found, truth)
    # Small studies may give no estimate at all, and then detect nothing.
    sizes = sorted({subjects for subjects, *_ in found})
    gave = [np.mean([isinstance(o, tuple) for s, _, o in found if s == size]) for size in sizes]

    def chance(subjects: int, questions: int) -> float:
        return surface.power(subjects, questions) * float(np.interp(subjects, sizes, gave))

    def least(numbers: Iterable[int], power_with: Callable[[int], float]) -> int | None:
        return next((number for number in numbers if power_with(number) >= wanted), None)

    def plans() -> Iterator[Plan]:
        for count in (questions * times for times in MORE_QUESTIONS):
            needed = least(range(sizes[0], SIZES[-1] + 1), lambda s: chance(s, count))  # noqa: B023
            points = [
                PowerAt(size, chance(size, count), size > sizes[-1] or count > 2 * questions)
                for size in SIZES
                if size >= sizes[0]
            ]
            yield Plan(count, needed, points)

    return list(plans()), least(range(2, _MOST_QUESTIONS + 1), lambda q: chance(SIZES[-1], q)), ""
