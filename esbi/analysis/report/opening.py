"""The report's first page, and its account of the plan and of who took part."""

from collections.abc import Iterator
from dataclasses import dataclass

from esbi.analysis.figures.outcomes import declared_tests
from esbi.analysis.figures.values import Figures
from esbi.analysis.report import comparisons, preference
from esbi.analysis.report.design import losses_in_words
from esbi.analysis.report.exhibits import Exhibit, Finding, Flow, Section, TableExhibit
from esbi.analysis.report.words import (
    MISSING,
    clear,
    corrected_p,
    number,
    p_clause,
    ratio,
    sentences,
)
from esbi.core.words import counted
from esbi.study.plan_settings import PREFERENCE, item_outcome


@dataclass
class Opening:
    primary: list[Finding]
    """One for each pair of the declared outcome."""
    plan: str
    subjects: str
    findings: list[Finding]
    conditions: Exhibit | None


def opening(study: Figures, figures: Figures) -> Opening:
    # A pair gets one verdict on this page, and that is the declared test's.
    told = declared_tests(figures["primary"], PREFERENCE)
    return Opening(
        list(_primary(figures)),
        _status(study["plan"]),
        losses_in_words(figures["flow"]),
        preference.findings(figures, told) if figures["has_rivals"] else [],
        _at_a_glance(figures),
    )


def _primary(figures: Figures) -> Iterator[Finding]:
    if not (primary := figures["primary"]):
        return
    if "reason" in primary:
        yield Finding(primary["reason"])
    for test in primary["tests"]:
        verdict = _verdict(primary["outcome"], test, several=len(primary["tests"]) > 1)
        if primary["outcome"] == PREFERENCE and "reason" not in test:
            beside = preference.with_length_equal(figures, test["first"], test["second"])
            yield Finding(verdict, [beside])
        else:
            yield Finding(verdict)


def _verdict(outcome: str, test: Figures, several: bool) -> str:
    first, second = f"“{test['first']}”", f"“{test['second']}”"
    if "reason" in test:
        return f"{first} and {second} cannot be compared. {test['reason']}"
    p = f"{'corrected ' * several}{p_clause(corrected_p(test))}"
    if outcome == PREFERENCE:
        estimate, low, high = (ratio(test[key]) for key in ("estimate", "low", "high"))
        ahead = f"{first} was preferred to {second}"
        behind = f"{first} was chosen less than {second}"
        verdict = ahead if test["estimate"] > 1 else behind
        verdict = verdict if clear(test) else f"No clear preference for {first} over {second}"
        return f"{verdict}: odds {estimate} (95% interval {low} to {high}, {p})."
    measure = comparisons.measure(outcome)
    estimate, low, high = (measure.show_difference(test[k]) for k in ("estimate", "low", "high"))
    verdict = f"{'Higher' if test['estimate'] > 0 else 'Lower'} in {first} than in {second}"
    verdict = verdict if clear(test) else f"No clear difference between {first} and {second}"
    return f"{verdict}: {estimate}{measure.unit} (95% interval {low} to {high}, {p})."


def _at_a_glance(figures: Figures) -> Exhibit | None:
    if not (compared := figures["conditions"]) or not compared["tests"]:
        return None
    groups, known = compared["groups"], comparisons.known_measures(compared)
    letters = {name: chr(ord("A") + at) for at, name in enumerate(groups)}

    def verdict(outcome: str, tests: list[Figures], key: str) -> str:
        declared = declared_tests(figures["primary"], outcome)
        results = [declared.get(frozenset((t["first"], t["second"])), t | t[key]) for t in tests]
        found = (
            " > ".join(
                [letters[t["first"]], letters[t["second"]]][:: 1 if t["estimate"] > 0 else -1]
            )
            for t in filter(clear, results)
        )
        return ", ".join(sorted(found)) or (
            "no" if any("p" in t for t in results) else "not tested"
        )

    rows = [
        (
            known[key].label,
            *(known[key].show(of["estimates"][key]["mean"]) for of in groups.values()),
            verdict(key, compared["tests"], key),
        )
        for key in dict.fromkeys([*comparisons.key_measures(figures), "gave_up", "rating"])
        if key in known
    ]
    rows += [
        (
            item["text"],
            *(number(item["conditions"].get(name, {}).get("mean"), 2) for name in groups),
            verdict(item_outcome(item["when"], item["item"]), item["tests"], "mean"),
        )
        for item in figures["questionnaires"]
        if item["tests"] and item["when"] != "before"
    ]
    header = "Mean", *(f"{letter}: {name}" for name, letter in letters.items()), "Clear difference"
    return Exhibit(
        "The conditions at a glance",
        TableExhibit(header, rows) if rows else None,
        comparisons.awaiting_grades(compared),
        "“A > B” means that A's mean is clearly higher: p is under 0.05 after allowing for the"
        " number of tests. “No” does not show that the conditions are equal."
        " A primary outcome is corrected only for its own pairs.",
    )


def _status(plan: Figures | None) -> str:
    if not plan:
        return ""
    if not (frozen := plan["frozen"]):
        return "The plan was never frozen, so nothing shows that it came before the data."
    runs, changes = frozen["runs_before"], len(plan["changes"])
    return sentences(
        f"The plan was frozen on {frozen['utc'][:10]} ({frozen['digest'][:12]}),",
        f"after {counted(runs, 'real run')} had begun." if runs else "before any real run.",
        f"Section 1 lists {counted(changes, 'later change')}."
        if changes
        else "Nothing has changed since.",
    )


def plan_and_subjects(study: Figures, figures: Figures) -> Section:
    plan = study["plan"]
    rules = plan["rules"] if plan and "excluded" not in study["filters"]["include"] else []
    flow = Exhibit(
        "The flow of participants",
        _flow(figures["flow"]),
        f"By rule, a subject is excluded who {', or who '.join(rules)}." * bool(rules),
        "The numbers count runs. Nothing is stored of anyone who does not consent.",
    )
    if not (plan and plan["frozen"]):
        return Section("Who took part", [flow])
    rows = [(change["day"] or MISSING, change["what"]) for change in plan["changes"]]
    changes = Exhibit(
        "Changes since the plan was frozen",
        TableExhibit(("Day", "Change"), rows, 2) if rows else None,
        "" if rows else "Nothing has changed.",
        f"The plan's SHA-256 digest is {plan['frozen']['digest']}.",
    )
    return Section("The plan, and who took part", [changes, flow])


def _flow(flow: Figures) -> Flow:
    screened, later = ([f"{why}: {number(n)}" for why, n in lost.items()] for lost in flow["lost"])
    steps = [(f"Consented: {number(flow['began'])}", screened or later)]
    if screened and later:
        passed = flow["began"] - sum(flow["lost"][0].values())
        steps.append((f"Passed screening: {number(passed)}", later))
    steps.append(
        (f"Analysed: {number(flow['analysed'])}, of which {number(flow['finished'])} finished", [])
    )
    arms = [
        [name, f"Assigned: {number(of['given'])}", f"Finished the block: {number(of['finished'])}"]
        for name, of in flow["conditions"].items()
    ]
    return Flow(steps, arms)
