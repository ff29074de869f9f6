"""How often the choice model's interval covers a planted truth, and the paper's test cries wolf.

    python -m experiments.calibration STUDY [--studies 1000] [--clicks 30] [--run-studies 100]

STUDY is a built study with the sources HUM, HS and TT. Its logs are neither read nor written.
"""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from esbi.analysis.stats.choices import choices_frame, source_column
from esbi.analysis.stats.classical import selection_test
from esbi.analysis.stats.preference import ChoiceModel, fit_choices
from esbi.analysis.stats.results import Odds, Significance
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.search.query import Query
from esbi.simulate.subject import SCREEN_ROWS
from esbi.simulate.taste import Taste
from esbi.study.folder import Study
from esbi.workflows.power import ResultLists, clicked, scored, search_clicks
from esbi.workflows.simulate import simulated_runs

SOURCES = ["HUM", "HS", "TT"]
PAIRS = [("HUM", "HS"), ("HS", "TT")]
HEADINGS = [f"{a}:{b} {figure}" for a, b in PAIRS for figure in ("odds", "covered")]
SCOUTS = 100

Chooser = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]
"""From the rows that subjects see to their choices frame."""


def by_taste(odds: float, sd: float) -> Chooser:
    return lambda rows, rng: clicked(scored(rows, Taste({"HUM": odds}, sd), rng))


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
        runs = simulated_runs(self.admission, Taste(), seed, range(1, SCOUTS + 1))
        self.lists = ResultLists(runs, SOURCES)
        self.rng = np.random.default_rng(seed)
        terms = self.admission.finder.build.terms
        self.members = np.array([[source in term.ranks for source in SOURCES] for term in terms])

    def fast(self, subjects: int, chooser: Chooser, whole: bool = False) -> Iterator[pd.DataFrame]:
        for _ in range(self.studies):
            rows = self.lists.sample(subjects, None if whole else self.clicks, self.rng)
            yield chooser(rows, self.rng)

    def through_the_run(self, subjects: int, taste: Taste, studies: int) -> Iterator[pd.DataFrame]:
        for first in range(SCOUTS + 1, SCOUTS + 1 + subjects * studies, subjects):
            runs = simulated_runs(self.admission, taste, self.seed, range(first, first + subjects))
            clicks = (c for run in runs for c in search_clicks(run.record.subject, run.looks))
            yield choices_frame(clicks, SOURCES)

    def planted(self) -> None:
        header("Planted preferences", "Subjects", "HUM odds", "SD", *HEADINGS, "No odds")
        for subjects, odds, sd in product((10, 25), (1, 4), (0, 1)):
            found = estimates(self.fast(subjects, by_taste(odds, sd)))
            missing = self.studies - min(map(len, found))
            row(subjects, odds, sd, *summary(found, odds), missing)

    def misspecified(self) -> None:
        header("25 subjects who are blind to source", "Subjects", "Model", *HEADINGS)
        for chooser in (stopping_at_the_first_good_row, liking_long_terms):
            for model, form in (("headline", False), ("second", True)):
                found = estimates(self.fast(25, chooser), form)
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

    def against_the_run(self, studies: int) -> None:
        columns = "HUM odds", "SD", "Path", "Studies", *HEADINGS, "HUM:HS high/low"
        header("The fast path against the run object: 10 subjects, whole runs", *columns)
        for odds, sd in ((1, 0), (4, 1)):
            paths = {
                "run object": self.through_the_run(10, Taste({"HUM": odds}, sd), studies),
                "fast": self.fast(10, by_taste(odds, sd), whole=True),
            }
            for path, frames in paths.items():
                found = estimates(frames)
                width = geometric_mean([each.high / each.low for each in found[0]])
                row(odds, sd, path, len(found[0]), *summary(found, odds), f"{width:.2f}")


def estimates(frames: Iterable[pd.DataFrame], form: bool = False) -> list[list[Odds]]:
    """For each pair, the odds of each study that gave any."""
    fits = (fit_choices(frame, SOURCES, form=form) for frame in frames)
    found = [fit.preference for fit in fits if isinstance(fit, ChoiceModel)]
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
    parser.add_argument("--run-studies", type=int, default=100, help="through the run object")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    calibration = Calibration(Study.open(given.study), given.studies, given.clicks, given.seed)
    calibration.planted()
    calibration.misspecified()
    calibration.false_alarms()
    if given.run_studies:
        calibration.against_the_run(given.run_studies)


if __name__ == "__main__":
    main()
