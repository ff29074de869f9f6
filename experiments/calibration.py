"""How often ESBI's intervals cover a planted truth, and how often the paper's test cries wolf.

    python -m experiments.calibration STUDY [PART ...] [--studies 1000] [--seed 0]

STUDY is a built study with the sources HUM, HS and TT. Its logs are neither read nor written.
The parts are planted, conditions, misspecified, false_alarms and through_the_run; by default all.
"""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from esbi.analysis.stats.choices import choices_frame, source_column
from esbi.analysis.stats.classical import selection_test
from esbi.analysis.stats.means import GroupMeans, group_means
from esbi.analysis.stats.preference import ChoiceModel, fit_choices, preference_only
from esbi.analysis.stats.results import Odds, Significance
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.search.query import Query
from esbi.simulate.subject import SCREEN_ROWS
from esbi.simulate.taste import Taste
from esbi.study.folder import Study
from esbi.workflows.fast_studies import Abilities, ResultLists, clicked, scored, search_clicks
from esbi.workflows.simulate import simulated_runs

SOURCES = ["HUM", "HS", "TT"]
PAIRS = [("HUM", "HS"), ("HS", "TT")]
HEADINGS = [f"{a}:{b} {figure}" for a, b in PAIRS for figure in ("odds", "covered")]
SCOUTS = 100
SIZES = list(product((10, 25, 100), (10, 26)))
"""Subjects and questions."""
PLANTED = list(product((0, 1, 1.5), (1, 4)))
"""Term SD and odds."""
PARTS = "planted", "conditions", "misspecified", "false_alarms", "through_the_run"

# In log-seconds: the usual time, what one unit of ease takes off it, and the residual's SD.
_SECONDS = 4.5, 0.25, 0.4

Chooser = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]
"""From the rows that subjects see to their choices frame."""


def by_taste(odds: float, sd: float, term_sd: float = 0) -> Chooser:
    return lambda rows, rng: clicked(scored(rows, Taste({"HUM": odds}, sd, term_sd), rng))


def with_favouring_questions(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each question multiplies the odds of HUM by a factor of its own, with a log SD of 0.7."""
    favour = rng.normal(0, 0.7, rows["question"].max() + 1)[rows["question"]]
    return rows.assign(appeal=rows["appeal"] + favour * rows[source_column("HUM")])


def whose_questions_favour_a_source(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return clicked(scored(with_favouring_questions(rows, rng), Taste(term_sd=1), rng))


def liking_long_terms(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each word doubles a row's odds."""
    rows = rows.assign(appeal=rows["appeal"] + math.log(2) * rows["words"])
    return clicked(scored(rows, Taste(), rng))


def stopping_at_the_first_good_row(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Reads from the top, clicks a row as soon as it will do, and has scrolled no further."""
    matches = rows["question_match"] + rows["further_matches"]
    good = rng.logistic(size=len(rows)) < 1.5 * rows["exact_match"] + 2 * matches - 2.5
    place = (2 ** rows["position"]).round() - 1
    choices = clicked(
        rows.assign(score=np.where(good, -place, -np.inf), screen=place // SCREEN_ROWS)
    )
    click = choices[choices["chosen"]].take(choices["choice"])
    return choices[
        np.isfinite(click["score"].to_numpy()) & (choices["screen"] <= click["screen"].to_numpy())
    ]


class Calibration:
    def __init__(self, study: Study, studies: int, clicks: int, seed: int) -> None:
        self.admission = Admission(study, Mode.SIMULATED)
        self.studies, self.clicks, self.seed = studies, clicks, seed
        self.rng = np.random.default_rng(seed)
        terms = self.admission.finder.build.terms
        self.members = np.array([[source in term.ranks for source in SOURCES] for term in terms])

    @cached_property
    def lists(self) -> ResultLists:
        runs = simulated_runs(self.admission, Taste(), self.seed, range(1, SCOUTS + 1))
        return ResultLists(runs, SOURCES)

    def fast(self, subjects: int, chooser: Chooser, questions: int = 0) -> Iterator[pd.DataFrame]:
        for _ in range(self.studies):
            yield chooser(self.lists.sample(subjects, self.clicks, self.rng, questions), self.rng)

    def planted(self) -> None:
        """Subjects who prefer HUM differ in how much, with an SD of 1; the others are all blind."""
        cell = "Subjects", "Questions", "Term SD", "HUM odds"
        header("Planted preferences", *cell, *HEADINGS, "No odds")
        for (subjects, questions), (term_sd, odds) in product(SIZES, PLANTED):
            found = estimates(self.fast(subjects, by_taste(odds, odds > 1, term_sd), questions))
            missing = self.studies - min(map(len, found))
            row(subjects, questions, term_sd, odds, *summary(found, odds), missing)

    def conditions(self) -> None:
        measures = [f"{m}, {d}" for d in ("between", "within") for m in ("Answered", "Seconds")]
        header("Two conditions: covered", "Subjects", "Questions", "Term SD", "Odds", *measures)
        for size, (term_sd, odds) in product(SIZES, PLANTED):
            covered = [
                [
                    self._compared(size, Abilities(1, term_sd), odds, within)
                    for _ in range(self.studies)
                ]
                for within in (False, True)
            ]
            row(*size, term_sd, odds, *(f"{c:.1%}" for c in np.nanmean(covered, axis=1).ravel()))

    def _compared(
        self, size: tuple[int, int], abilities: Abilities, odds: float, within: bool
    ) -> list[float]:
        """Whether one study's intervals hold the true differences in answers and in seconds."""
        attempts = abilities.attempts(*size, 2, within, self.rng)
        ease = attempts.ease + math.log(odds) * (attempts.condition == 0)
        usual, slope, noise = _SECONDS
        mean_seconds = math.exp(usual + ((slope * abilities.total_sd) ** 2 + noise**2) / 2)
        measures = (
            (self.rng.random(len(ease)) < expit(ease), abilities.share(math.log(odds)) - 0.5),
            (self.rng.lognormal(usual - slope * ease, noise), mean_seconds * (odds**-slope - 1)),
        )
        covered = []
        for values, truth in measures:
            model = group_means(values, *attempts[:3])
            found = model.difference(0, 1) if isinstance(model, GroupMeans) else None
            covered.append(found.low <= truth <= found.high if found else math.nan)
        return covered

    def misspecified(self) -> None:
        header("25 subjects who are blind to source on average", "Subjects", "Model", *HEADINGS)
        for chooser, form in (
            (whose_questions_favour_a_source, False),
            (stopping_at_the_first_good_row, False),
            (liking_long_terms, False),
            (liking_long_terms, True),
        ):
            found = estimates(self.fast(25, chooser), form)
            model = "second" if form else "headline"
            row(chooser.__name__.replace("_", " "), model, *summary(found, 1))

    def false_alarms(self) -> None:
        pairs = [*PAIRS, ("HUM", "TT")]
        header("The paper's test on 25 blind subjects", "µ from", *map(":".join, pairs))
        shares_of = cache(self._shares_matching)
        alarms = []
        for choices in self.fast(25, by_taste(1, 0)):
            clicks = choices[choices["chosen"]]
            terms = clicks[~clicks["head"]].drop_duplicates("text")
            selected = terms[list(map(source_column, SOURCES))].to_numpy()
            words = {w for look in clicks["look"] for w in self.lists.looks[look].query.split()}
            exposure = np.mean([s for w in words if (s := shares_of(w)) is not None], 0)
            mus = self.members.mean(0), exposure
            alarms.append([[raises_alarm(selected, mu, *pair) for pair in pairs] for mu in mus])
        for name, rates in zip(("the pool", "exposure"), np.mean(alarms, 0), strict=True):
            row(name, *(f"{rate:.1%}" for rate in rates))

    def _shares_matching(self, word: str) -> np.ndarray | None:
        terms = self.admission.finder.search(Query(word), SOURCES)
        return self.members[terms].mean(0) if len(terms) else None

    def through_the_run(self) -> None:
        """A tenth as many studies, each with a seed of its own, and with all of its clicks."""
        header("10 subjects who go through the real run", "Term SD", "HUM odds", *HEADINGS)
        for term_sd, odds in ((0, 1), (1.5, 4)):
            taste, seeds = Taste({"HUM": odds}, odds > 1, term_sd), range(self.studies // 10)
            found = estimates(self._run(taste, self.rng.integers(2**32)) for _ in seeds)
            row(term_sd, odds, *summary(found, odds))

    def _run(self, taste: Taste, seed: int) -> pd.DataFrame:
        runs = simulated_runs(self.admission, taste, seed, range(1, 11))
        return choices_frame(
            (c for r in runs for c in search_clicks(r.record.id, r.looks)), SOURCES
        )


def estimates(frames: Iterable[pd.DataFrame], form: bool = False) -> list[list[Odds]]:
    """For each pair, the odds of each study that gave any."""
    if form:
        fits = (fit_choices(frame, SOURCES, form=True) for frame in frames)
        found = [fit.preference for fit in fits if isinstance(fit, ChoiceModel)]
    else:
        found = [preference_only(frame, SOURCES) for frame in frames]
    return [[odds for each in found if isinstance(odds := each[pair], Odds)] for pair in PAIRS]


def summary(found: list[list[Odds]], hum_odds: float) -> Iterator[str]:
    for results, truth in zip(found, (hum_odds, 1), strict=True):
        yield f"{geometric_mean([each.odds for each in results]):.2f}"
        yield f"{np.mean([each.low <= truth <= each.high for each in results]):.1%}"


def raises_alarm(selected: np.ndarray, shares: np.ndarray, first: str, second: str) -> bool:
    pair = [SOURCES.index(first), SOURCES.index(second)]
    a, b = selected[:, pair].T
    result = selection_test(len(selected), a.sum(), b.sum(), (a & b).sum(), *shares[pair])
    return isinstance(result, Significance) and result.p < 0.05


def geometric_mean(values: list[float]) -> float:
    return math.exp(np.log(values).mean())


def header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", help="a built study with the sources HUM, HS and TT")
    parser.add_argument("--studies", type=int, default=1000, help="simulated studies a cell")
    parser.add_argument("--clicks", type=int, default=30, help="each subject's clicks")
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    calibration = Calibration(Study.open(given.study), given.studies, given.clicks, given.seed)
    for part in given.parts or PARTS:
        getattr(calibration, part)()


if __name__ == "__main__":
    main()
