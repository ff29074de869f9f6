"""Every estimate that could be a study's headline, in one form; and the one that was declared."""

from collections.abc import Iterator
from itertools import combinations

from esbi.analysis.figures.values import Figures, corrected, pair_key
from esbi.core.protocol import Protocol
from esbi.study.plan_settings import (
    MEASURES,
    PREFERENCE,
    PREFERENCE_LABEL,
    PlanSettings,
    item_outcome,
    outcomes,
)

_NOTHING = "The runs have nothing to compare on this outcome."


def estimates(figures: Figures) -> list[Figures]:
    """For each outcome and pair: an `estimate` with `low`, `high` and `p`, or else a `reason`."""
    return [{"enclosing": ""} | each for each in _estimates(figures)]


def _estimates(figures: Figures) -> Iterator[Figures]:
    enclosed = figures["model"].get("enclosed", [])
    for first, second in combinations(figures["sources"], 2):
        odds = figures["preference"][pair_key(first, second)]
        outer = (each[0] for each in enclosed if set(each) == {first, second})
        yield odds | {
            "outcome": PREFERENCE,
            "label": PREFERENCE_LABEL,
            "model": "choices",
            "first": first,
            "second": second,
            "estimate": odds["odds"],
            "enclosing": next(outer, ""),
        }
    for measure, label in MEASURES.items():
        for test in (figures["conditions"] or {}).get("tests", []):
            pair = {"first": test["first"], "second": test["second"]}
            yield test[measure] | pair | {"outcome": measure, "label": label, "model": "attempts"}
    for item in figures["questionnaires"]:
        outcome = {"outcome": item_outcome(item["when"], item["item"]), "label": item["text"]}
        for test in item["tests"]:
            yield test["mean"] | outcome | {key: test[key] for key in ("first", "second", "model")}


def _reversed(test: Figures) -> Figures:
    turned = test | {"first": test["second"], "second": test["first"]}
    if "reason" in test:
        return turned
    opposite = (lambda v: 1 / v) if test["outcome"] == PREFERENCE else (lambda v: -v)
    ends = {"estimate": "estimate", "low": "high", "high": "low"}
    return turned | {new: opposite(test[old]) for new, old in ends.items()}


def primary(found: list[Figures], declared: PlanSettings, protocol: Protocol) -> Figures | None:
    """It was chosen beforehand, so its p-values are corrected only for its own pairs."""
    if not declared.outcome:
        return None
    outcome, pair = declared.outcome_in(protocol), [name.casefold() for name in declared.compare]
    tests = [each for each in found if each["outcome"] == outcome]
    if pair:
        tests = [
            each
            for test in tests
            for each in (test, _reversed(test))
            if [each["first"].casefold(), each["second"].casefold()] == pair
        ]
    keys = "first", "second", "estimate", "low", "high", "p", "reason"
    tests = [{key: test[key] for key in keys if test.get(key) is not None} for test in tests]
    corrected(tests)
    label = outcomes(protocol).get(outcome, outcome)
    return {"outcome": outcome, "label": label, "tests": tests} | (
        {} if tests else {"reason": _NOTHING}
    )


def declared_tests(primary: Figures | None, outcome: str) -> dict[frozenset[str], Figures]:
    """By pair; empty unless this is the declared outcome."""
    tests = primary["tests"] if primary and primary["outcome"] == outcome else []
    return {frozenset((test["first"], test["second"])): test for test in tests}
