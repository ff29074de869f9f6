"""Early against late questions, and one condition against another.

Each subject gives one mean to a test, since one person's answers are not independent.
"""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from esbi.analysis.figures.behaviour import ANSWERED
from esbi.analysis.figures.model import fitted
from esbi.analysis.figures.values import Figures, mean
from esbi.analysis.stats.classical import paired_t, two_sample_t
from esbi.analysis.tables import VersionData
from esbi.core.events import Outcome

_OF_ATTEMPTS = ("answered", "seconds", "searches", "clicks", "reached_answer", "rating", "grade")
MEASURES = ("answers", *_OF_ATTEMPTS)

_HALVES = ("early", "late")
_TIMED_OUT = Outcome.TIMED_OUT.value
_ROUNDING_SECONDS = 1e-3


def _attempts(data: VersionData) -> pd.DataFrame:
    """In the order met. A block's last has no measures if it was cut short: they are too low."""
    answers = data.tables["answers"].query("~training")
    answers = answers.merge(data.tables["runs"][["run", "person"]])
    version = data.lookup.version
    limits = {q.id: q.seconds or version.protocol.question_seconds for q in version.questions}
    limit = answers["question"].map(limits).astype(float)
    had_its_time = (limit > 0) & (answers["seconds"] >= limit - _ROUNDING_SECONDS)
    whole = answers["outcome"].isin([ANSWERED, Outcome.GAVE_UP.value]) | had_its_time
    answered = answers["outcome"] == ANSWERED
    answers = answers.assign(answered=answered, seconds=answers["seconds"].where(answered))
    measures = answers[list(_OF_ATTEMPTS)].astype(float).where(whole, axis=0)
    # Whoever spent a whole block on one question has answered none, and must not drop out.
    return answers.assign(whole=whole, **measures)[whole | (answers["outcome"] == _TIMED_OUT)]


def halves(data: VersionData) -> pd.DataFrame:
    """Each subject's attempts, marked early or late. The middle one of an odd number is neither."""
    attempts = _attempts(data).query("whole")
    by_person = attempts.groupby("person")
    before, after = by_person.cumcount(), by_person.cumcount(ascending=False)
    return attempts.assign(half=(before > after).map(dict(enumerate(_HALVES)).get))[before != after]


def early_late(data: VersionData, halves: pd.DataFrame, choices: pd.DataFrame) -> Figures:
    made_in = pd.MultiIndex.from_frame(choices[["subject", "question"]])
    preference = {}
    for half in _HALVES:
        attempts = halves[halves["half"] == half][["person", "question"]]
        among = made_in.isin(list(attempts.itertuples(index=False, name=None)))
        preference[half] = fitted(choices[among], data.lookup.build.sources)
    return _compared(halves, "half", _HALVES, paired=True) | {
        "order": data.lookup.version.protocol.order,
        "models": preference,
    }


def conditions(data: VersionData) -> Figures | None:
    protocol, met = data.lookup.version.protocol, set(data.tables["answers"]["condition"])
    sources = {each.name: each.sources for each in protocol.conditions if each.name in met}
    if not sources:
        return None
    compared = _compared(_attempts(data), "condition", list(sources), protocol.design == "within")
    return compared | {"design": protocol.design, "sources": sources}


def _compared(attempts: pd.DataFrame, column: str, groups: Sequence[str], paired: bool) -> Figures:
    people = attempts["person"].unique()
    answers = attempts.groupby(["person", column])["answered"].transform("sum")
    attempts = attempts.assign(answers=answers)
    means = {
        group: attempts[attempts[column] == group].groupby("person")[list(MEASURES)].mean()
        for group in groups
    }
    aligned = {group: table.reindex(people) for group, table in means.items()}
    test = paired_t if paired else two_sample_t
    return {
        "groups": {
            group: {"subjects": len(table)} | {name: mean(table[name]) for name in MEASURES}
            for group, table in means.items()
        },
        "tests": [
            {"first": a, "second": b}
            | {name: test(aligned[a][name], aligned[b][name]) for name in MEASURES}
            for a, b in combinations(groups, 2)
        ],
    }
