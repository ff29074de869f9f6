"""One group of attempts against another: conditions, and early against late questions."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations

import pandas as pd

from esbi.analysis.figures.model import fitted
from esbi.analysis.figures.values import ANSWERED, ATTEMPT, Figures, corrected, mean
from esbi.analysis.model_inputs import BlockTaken
from esbi.analysis.pooling import Pooled
from esbi.analysis.stats.means import MIN_QUESTIONS, MIN_SUBJECTS, TOO_FEW, group_means
from esbi.analysis.stats.results import TooLittleData
from esbi.core.events import Outcome
from esbi.core.words import counted
from esbi.study.plan_settings import MEASURES

_GAVE_UP = Outcome.GAVE_UP.value
_HALVES = ("early", "late")
_SHARES = "correct", "gave_up", "answered", "reached_answer"
_RANGES = dict.fromkeys(_SHARES, (0, 1)) | {"rating": (1, 5), "grade": (1, 3)}
_BY_GRADE = "correct", "seconds_to_correct"
_LACKING = {"printed": "searches", "fulltext": "clicks"}
_NOT_IN_BOTH = TooLittleData(
    "A printed index has no searches, and a search of the text no terms to click."
)
_ROUNDING_SECONDS = 1e-3


def _concluded(data: Pooled) -> pd.DataFrame:
    """In the order met, less any that the end of its block cut short: its measures are too low."""
    answers = data.tables["answers"].query("~training")
    limits = {
        (each.lookup.number, question.id): question.seconds or version.protocol.question_seconds
        for each in data.versions
        for version in [each.lookup.version]
        for question in version.questions
    }
    keys = zip(answers["version"], answers["asked_as"], strict=True)
    limit = pd.Series([limits[key] for key in keys], answers.index, float)
    had_its_time = (limit > 0) & (answers["seconds"] >= limit - _ROUNDING_SECONDS)
    return answers[answers["outcome"].isin([ANSWERED, _GAVE_UP]) | had_its_time]


def _ungraded(answers: pd.DataFrame) -> int:
    handed_in = (answers["outcome"] != _GAVE_UP) & (answers["answer"].str.strip() != "")
    return int((handed_in & answers["grade"].isna()).sum())


def _attempts(data: Pooled) -> pd.DataFrame:
    answers = _concluded(data)
    answered, gave_up = answers["outcome"] == ANSWERED, answers["outcome"] == _GAVE_UP
    good = answers["grade"] <= data.latest.study.settings.analysis.correct_grade
    # While some answers await grades, those given up would weigh too much.
    correct = (good.fillna(False) & ~gave_up).astype(float) * (
        math.nan if _ungraded(answers) else 1
    )
    answers = answers.assign(
        correct=correct,
        seconds_to_correct=answers["seconds"].where(correct == 1),
        gave_up=gave_up,
        answers=answered,
        answered=answered,
        seconds=answers["seconds"].where(answered),
        **{name: answers[name].where(answers["interface"] != of) for of, name in _LACKING.items()},
    )
    return answers[[*ATTEMPT, "condition"]].join(answers[list(MEASURES)].astype(float))


def _with_people(attempts: pd.DataFrame, data: Pooled) -> pd.DataFrame:
    return attempts.merge(data.tables["runs"][["run", "person"]])


def early_late(data: Pooled, choices: pd.DataFrame) -> Figures:
    """Each block is halved, so that no half is one condition. An odd middle is left out."""
    attempts = _with_people(_attempts(data), data)
    by_block = attempts.groupby(["person", "condition"])
    before, after = by_block.cumcount(), by_block.cumcount(ascending=False)
    halves = attempts.assign(half=(before > after).map(dict(enumerate(_HALVES)).get))
    halves = halves[before != after]
    made_in = pd.MultiIndex.from_frame(choices[["subject", "question"]])
    preference = {}
    for half in _HALVES:
        own = halves[halves["half"] == half][["person", "question"]]
        among = made_in.isin(list(own.itertuples(index=False, name=None)))
        preference[half] = fitted(choices[among], data.sources)
    return compared(halves, "half", _HALVES) | {"order": data.protocol.order, "models": preference}


def finished_blocks(data: Pooled) -> pd.DataFrame:
    """A row for each question of each finished block. One that was not reached has no answer."""
    blocks = pd.DataFrame(data.blocks, columns=list(BlockTaken._fields)).astype({"finished": bool})
    planned = (
        blocks[blocks["finished"]].explode("questions").rename(columns={"questions": "question"})
    )
    keys = [*ATTEMPT, "condition"]
    attempts = planned[keys].astype("str").merge(_attempts(data), how="left", on=keys)
    return _with_people(attempts.fillna({"answers": 0}), data)


def conditions(data: Pooled) -> Figures | None:
    given = {block.condition for block in data.blocks}
    sources = {each.name: each.sources for each in data.protocol.conditions if each.name in given}
    if not sources:
        return None
    found = compared(finished_blocks(data), "condition", list(sources))
    for name, group in found["groups"].items():
        group["unfinished"] = sum(b.condition == name and not b.finished for b in data.blocks)
    interfaces = {each.name: each.interface for each in data.protocol.conditions}
    ungraded = _ungraded(_concluded(data))
    waiting = {
        "reason": f"Accuracy is not known, with {counted(ungraded, 'answer')} not yet graded."
    }
    for test in found["tests"]:
        pair = interfaces[test["first"]], interfaces[test["second"]]
        test |= {_LACKING[each]: asdict(_NOT_IN_BOTH) for each in pair if each in _LACKING}
        test |= dict.fromkeys(_BY_GRADE * bool(ungraded), waiting)
    return found | {
        "design": data.protocol.design,
        "sources": sources,
        "interfaces": {name: interfaces[name] for name in sources},
        "ungraded": ungraded,
        "correct_grade": data.latest.study.settings.analysis.correct_grade,
    }


def compared_attempts(data: Pooled) -> pd.DataFrame:
    """What the conditions' models are fitted to."""
    return _as_modelled(finished_blocks(data), "condition")


def _as_modelled(attempts: pd.DataFrame, column: str) -> pd.DataFrame:
    # As a count, so that the model of one question's answer gives figures for a whole block.
    size = attempts.groupby(["run", column]).size().mean()
    return attempts.assign(answers=attempts["answers"] * size)


def front_ends(data: Pooled, choices: pd.DataFrame) -> Figures | None:
    """Within each condition, since the front ends need not have had the same mix of them."""
    runs = data.tables["runs"]
    if len(names := sorted(set(runs["front_end"]), reverse=True)) < 2:
        return None
    attempts = finished_blocks(data).merge(runs[["run", "front_end"]])
    people = {name: runs["person"][runs["front_end"] == name] for name in names}
    return {
        "models": {
            n: fitted(choices[choices["subject"].isin(people[n])], data.sources) for n in names
        },
        "conditions": {
            each.name: compared(attempts[attempts["condition"] == each.name], "front_end", names)
            for each in data.conditions
        },
    }


def compared(attempts: pd.DataFrame, column: str, groups: Sequence[str]) -> Figures:
    """Every measure for each group and each pair of groups, with the p-values corrected together.

    `attempts` has the columns run, person, question and MEASURES, and `column` names their groups.
    Subjects may be in one group or in several.
    """
    counts = _as_modelled(attempts, column)
    plain = attempts.assign(answers=attempts.groupby(["run", column])["answers"].transform("sum"))
    found: Figures = {}
    for group in groups:
        means = plain[plain[column] == group].groupby("person")[list(MEASURES)].mean()
        found[group] = {"subjects": len(means), "estimates": {}}
        found[group] |= {name: mean(means[name]) for name in MEASURES}
    tests: list[Figures] = [{"first": a, "second": b} for a, b in combinations(groups, 2)]
    for measure in MEASURES:
        _model(counts.dropna(subset=measure), measure, column, found, tests)
    corrected([test[measure] for test in tests for measure in MEASURES])
    return {"groups": found, "tests": tests}


def _model(
    attempts: pd.DataFrame, measure: str, column: str, groups: Figures, tests: list[Figures]
) -> None:
    """Add one measure's estimates to the groups and the tests."""
    place: dict[str, int] = {}
    for name, group in groups.items():
        own = attempts[attempts[column] == name]
        subjects = own["person"].nunique()
        size = {"subjects": subjects, "attempts": len(own)}
        group["estimates"][measure] = size | {"mean": group[measure], "low": None, "high": None}
        if subjects >= MIN_SUBJECTS and own["question"].nunique() >= MIN_QUESTIONS:
            place[name] = len(place)
    taken = attempts[attempts[column].isin(list(place))]
    people, questions = (pd.factorize(taken[name])[0] for name in ("person", "question"))
    numbers = taken[column].map(place).to_numpy(int)
    model = group_means(taken[measure], people, questions, numbers) if place else TOO_FEW
    least, most = _RANGES.get(
        measure, (0, taken[measure].max() if measure == "answers" else float("inf"))
    )
    for name, at in place.items():
        if not isinstance(model, TooLittleData):
            ends = asdict(model.mean(at)).items()
            groups[name]["estimates"][measure] |= {k: min(max(v, least), most) for k, v in ends}
    for test in tests:
        first, second = place.get(test["first"]), place.get(test["second"])
        if first is None or second is None:
            test[measure] = asdict(TOO_FEW)
        else:
            test[measure] = asdict(
                model if isinstance(model, TooLittleData) else model.difference(first, second)
            )
