"""How often the comparison of three conditions finds a difference where there is none.

    python -m experiments.false_alarms STUDY [PART ...] [--studies 1500] [--subjects 24] [--seed 0]

STUDY is a built study with three conditions within subjects, whose questions name their pages.
Its logs are neither read nor written. The parts are alike, within, between and shuffled.
"""

import argparse
import math
import shutil
import tempfile
from collections.abc import Iterator
from itertools import combinations, count, cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from esbi.analysis.figures.comparisons import compared, compared_attempts
from esbi.analysis.selection import Filters, select
from esbi.analysis.stats.items import ItemTests
from esbi.analysis.tables import Reader
from esbi.core.protocol import Condition
from esbi.study.folder import Study
from esbi.study.plan_settings import MEASURES, PlanSettings
from esbi.workflows.fast_studies import Abilities
from esbi.workflows.simulate import simulate
from experiments.calibration import header, row

SHOWN = "correct", "seconds_to_correct", "gave_up", "rating"
CONDITIONS = ["0", "1", "2"]
QUESTIONS = 26


def modelled(subjects: int, within: bool, rng: np.random.Generator) -> pd.DataFrame:
    """Subjects and questions differ, and suit one condition or another, but none on average."""
    person, question, condition, ease = Abilities(1, 1).attempts(
        subjects, QUESTIONS, 3, within, rng
    )
    correct = rng.random(len(ease)) < expit(0.5 + ease)
    gave_up = ~correct & (rng.random(len(ease)) < 0.5)
    seconds = np.where(gave_up, math.nan, rng.lognormal(4.5 - ease / 4, 0.4))
    values = {
        "correct": correct,
        "seconds_to_correct": np.where(correct, seconds, math.nan),
        "gave_up": gave_up,
        "rating": np.clip(np.round(3 - ease / 2 + rng.normal(size=len(ease))), 1, 5),
        "answers": ~gave_up,
        "answered": ~gave_up,
        "seconds": seconds,
        "felt": 3 - ease / 2,
    }
    keys = {
        "run": person,
        "person": person,
        "question": question,
        "condition": condition.astype(str),
    }
    return pd.DataFrame(keys).join(
        pd.DataFrame(values).astype(float).reindex(columns=[*MEASURES, "felt"])
    )


def whole_runs(study: Study, conditions: list[Condition], subjects: int, seed: int) -> pd.DataFrame:
    """An answer stands as correct if the subject reached it, and feels hard if it was slow."""
    named = [each.model_copy(update={"name": str(at)}) for at, each in enumerate(conditions)]
    settings = study.settings
    changed = {
        "protocol": settings.protocol.model_copy(update={"conditions": named}),
        "questions": settings.questions.model_copy(
            update={"file": str(study.questions_file.resolve())}
        ),
        "plan": PlanSettings(),
    }
    with tempfile.TemporaryDirectory() as scratch:
        copy = Study(Path(scratch), settings.model_copy(update=changed))
        shutil.copytree(
            study.build_folder, copy.build_folder, ignore=shutil.ignore_patterns("cache")
        )
        simulate(copy, subjects, seed)
        data = Reader(select(copy, Filters(["simulated"]))).one_family(["answers"])
    attempts = compared_attempts(data)
    correct = attempts["answered"] * attempts["reached_answer"]
    # The labels will be shuffled, so a measure that one interface lacks must go for all.
    return attempts.assign(
        correct=correct,
        seconds_to_correct=attempts["seconds"].where(correct == 1),
        searches=math.nan,
        clicks=math.nan,
        felt=attempts["seconds"].rank(pct=True).fillna(1) * 4 + 1,
    )


def relabelled(pool: pd.DataFrame, subjects: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each subject's three blocks get the conditions' labels at random, which makes them equal."""
    drawn = pool[pool["person"].isin(rng.choice(pool["person"].unique(), subjects, replace=False))]
    labels = rng.permuted(np.tile(CONDITIONS, (subjects, 1)), axis=1)
    person, block = (pd.factorize(drawn[name])[0] for name in ("person", "condition"))
    return drawn.assign(condition=labels[person, block])


def studies(
    part: str, study: Study, subjects: int, seed: int, rng: np.random.Generator
) -> Iterator[pd.DataFrame]:
    conditions = study.settings.protocol.conditions
    if part == "alike":
        # Each interface in turn, against two copies of itself.
        pools = [whole_runs(study, [each] * 3, 2 * subjects, seed) for each in conditions]
    elif part == "shuffled":
        pools = [whole_runs(study, conditions, 5 * subjects, seed)]
    else:
        return (modelled(subjects, part == "within", rng) for _ in count())
    return (relabelled(pool, subjects, rng) for pool in cycle(pools))


def alarms(attempts: pd.DataFrame, within: bool, rng: np.random.Generator) -> list[float]:
    """The share of pairs for each outcome, as if it were declared; then any, after correction."""
    tests, item_tests = (
        compared(attempts, "condition", CONDITIONS)["tests"],
        ItemTests(attempts, within),
    )
    declared = [[test[name] for test in tests] for name in SHOWN]
    # After-block scales of seven points, which follow the ratings, or how hard the block felt.
    for cause in ("rating", "felt"):
        hard = attempts.groupby(["person", "condition"])[cause].mean().unstack()
        scale = np.clip(np.round(10 - 2 * hard + rng.normal(size=hard.shape)), 1, 7)
        declared.append(
            [vars(item_tests.difference(scale, *pair)) for pair in combinations(CONDITIONS, 2)]
        )
    anything = any(test[name].get("p_corrected", 1) < 0.05 for test in tests for name in MEASURES)
    return [
        *(pd.DataFrame(each, columns=["p"])["p"].dropna().lt(0.05).mean() for each in declared),
        anything,
    ]


def shares(name: str, found: pd.DataFrame) -> None:
    """Each with the reach of its 95% interval."""
    cells = zip(found.mean(), 1.96 * found.sem(), strict=True)
    row(name, *(f"{share:.1%} ±{100 * reach:.1f}" for share, reach in cells))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("study")
    parser.add_argument("parts", nargs="*", default=["alike", "within", "between", "shuffled"])
    parser.add_argument("--studies", type=int, default=1500)
    parser.add_argument("--subjects", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    rng, study = np.random.default_rng(given.seed), Study.open(given.study)
    header("False alarms", "Part", *SHOWN, "item by rating", "item by feeling", "any, corrected")
    for part in given.parts:
        drawn = islice(studies(part, study, given.subjects, given.seed, rng), given.studies)
        found = pd.DataFrame([alarms(each, part != "between", rng) for each in drawn], dtype=float)
        shares(part, found)
        if part == "alike":
            for at, condition in enumerate(study.settings.protocol.conditions):
                shares(f"… {condition.interface}", found[at :: len(CONDITIONS)])


if __name__ == "__main__":
    main()
