"""The page's account of one group against another. Every measure is shown, clear or not."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.exhibits import Exhibit, Finding, Section, TableExhibit
from esbi.analysis.report.words import (
    MISSING,
    clear,
    corrected_p,
    interval,
    listed,
    number,
    p_clause,
    p_value,
    percent,
    reasons,
    sentences,
    titled,
)
from esbi.core.words import counted

_Show = Callable[[float | None], str]


class _Measure(NamedTuple):
    label: str
    show: _Show
    show_difference: _Show


def _plain(label: str, digits: int) -> _Measure:
    return _Measure(label, partial(number, digits=digits), partial(number, digits=digits))


def _share(label: str) -> _Measure:
    return _Measure(label, partial(percent, digits=1), lambda v: number(v and 100 * v, 1))


_MEASURES = {
    "answers": _plain("Questions answered", 1),
    "answered": _share("Share of attempts answered"),
    "seconds": _plain("Seconds to an answer", 0),
    "searches": _plain("Searches per question", 2),
    "clicks": _plain("Clicks per question", 2),
    "reached_answer": _share("Share that reached the answer"),
    "rating": _plain("Difficulty rating (1 is very easy)", 2),
    "grade": _plain("Grade (1 is very accurate)", 2),
}
_DIFFERENCE_COLUMNS = "Difference (95% interval)", "d", "p", "Corrected p"
_MODEL = (
    "Means and differences come from a linear mixed model with crossed effects for subjects and"
    " questions, each of which may also differ by {}. A question that the end of its block cut"
    " short is left out, except from the count of answers."
)


def _measured(compared: Figures, without: str = "") -> dict[str, _Measure]:
    return {
        key: measure
        for key, measure in _MEASURES.items()
        if key != without and any(of[key] is not None for of in compared["groups"].values())
    }


def _pair(test: Figures) -> str:
    return f"“{test['first']}” against “{test['second']}”"


def _tally(tests: list[Figures]) -> str:
    made = [test for test in tests if "p" in test]
    if not made:
        return "the data are too few to test"
    found, measures = sum(map(clear, made)), counted(len(made), "measure")
    if len(made) == 1:
        return "a clear difference" if found else "no clear difference"
    if not found:
        return f"no clear difference in {measures}"
    return f"a clear difference in {found} of {measures}"


def findings(compared: Figures | None) -> Iterator[Finding]:
    if not compared:
        return
    groups, measures = compared["groups"], _measured(compared)
    for test in compared["tests"]:
        details = []
        for key, (label, show, _) in measures.items():
            pair = (groups[test[side]]["estimates"][key]["mean"] for side in ("first", "second"))
            verdict = "not tested"
            if "p" in test[key]:
                verdict = "a clear difference" if clear(test[key]) else "no clear difference"
                verdict += f" (corrected {p_clause(corrected_p(test[key]))})"
            details.append(f"{label}: {' against '.join(map(show, pair))}, {verdict}.")
        tally = _tally([test[key] for key in measures])
        yield Finding(f"The condition {_pair(test)}: {tally}.", details)


def conditions(compared: Figures | None) -> Section:
    section = Section("The conditions")
    if compared:
        method = f"They are compared {compared['design']} subjects. {_MODEL.format('condition')}"
        section.exhibits = [
            _subjects(compared),
            *_tables(compared, "Each condition", "Condition", _measured(compared), method),
        ]
    return section


def front_ends(found: Figures | None) -> Section:
    section = Section("Window and browser")
    method = "Subjects were not given a front end at random, so the people may differ too."
    for condition, compared in (found["conditions"] if found else {}).items():
        title, told = titled("Each front end", condition), f"{method} {_MODEL.format('front end')}"
        section.exhibits += _tables(compared, title, "Front end", _measured(compared), told)
    return section


def early_late(compared: Figures) -> list[Exhibit]:
    method = sentences(
        "The first half of each block's questions is set against the second.",
        "The order was fixed, so these are also different questions."
        * (compared["order"] == "fixed"),
        _MODEL.format("half").replace(", except from the count of answers", ""),
    )
    return _tables(
        compared, "Early and late questions", "Half", _measured(compared, without="answers"), method
    )


def _subjects(compared: Figures) -> Exhibit:
    groups = compared["groups"]
    rows = [
        (
            name,
            ", ".join(compared["sources"][name]),
            number(of["subjects"]),
            number(of["unfinished"]),
        )
        for name, of in groups.items()
    ]
    lost = [f"{n} in “{name}”" for name, of in groups.items() if (n := of["unfinished"])]
    return Exhibit(
        "Who is compared",
        TableExhibit(("Condition", "Shows", "Subjects who finished it", "Left out"), rows, 2),
        f"Not finished, and so left out of the comparison: {listed(lost)}."
        if lost
        else "Every subject finished their part.",
        "A block is finished once its questions are concluded or its time is up. Many more"
        " drop-outs in one condition than in another are a result in themselves.",
    )


def _tables(
    compared: Figures, title: str, group: str, measures: dict[str, _Measure], method: str
) -> list[Exhibit]:
    if not measures:
        return [Exhibit(title, None, "Too few questions were concluded to compare.", method)]
    rows = [
        (
            label * (at == 0),
            name,
            number(of["subjects"]),
            number(of["attempts"]),
            interval(of["mean"], of, show),
        )
        for key, (label, show, _) in measures.items()
        for at, name in enumerate(compared["groups"])
        for of in [compared["groups"][name]["estimates"][key]]
    ]
    header = "Measure", group, "Subjects", "Questions in all", "Mean (95% interval)"
    sentence = "Each interval allows for other subjects and other questions."
    means = Exhibit(title, TableExhibit(header, rows, 2), sentence, method)
    return [means, *(_differences(test, measures) for test in compared["tests"])]


def _difference_cells(test: Figures, show: _Show) -> tuple[str, ...]:
    if "p" not in test:
        return (MISSING,) * len(_DIFFERENCE_COLUMNS)
    difference = interval(test["estimate"], test, show)
    return difference, number(test["d"], 2), p_value(test), p_value(corrected_p(test))


def _differences(test: Figures, measures: dict[str, _Measure]) -> Exhibit:
    results = [test[key] for key in measures]
    rows = [
        (m.label, *_difference_cells(test[key], m.show_difference)) for key, m in measures.items()
    ]
    made = any("p" in result for result in results)
    return Exhibit(
        f"Differences: {_pair(test)}",
        TableExhibit(("Measure", *_DIFFERENCE_COLUMNS), rows) if made else None,
        f"{_tally(results).capitalize()}.",
        sentences(
            "Each difference is the first less the second, with shares in percentage points, and d"
            " gives it in standard deviations of one attempt. A difference is clear if p is under"
            " 0.05 after Holm's correction for all the measures and pairs; the intervals are not"
            " corrected." * made,
            reasons(results),
        ),
    )


def questionnaires(items: list[Figures]) -> Section:
    section = Section("Questionnaires")
    for when in ("before", "after"):
        if asked := [of for of in items if of["when"] == when]:
            section.exhibits.append(_responses(f"{when.capitalize()} the questions", asked))
    if tests := [(item, test) for item in items for test in item["tests"]]:
        show = partial(number, digits=2)
        rows = [(i["text"], _pair(t), *_difference_cells(t["mean"], show)) for i, t in tests]
        results = [test["mean"] for _, test in tests]
        method = "Welch's t-tests with Cohen's d, and Holm's correction for all of them."
        section.exhibits.append(
            Exhibit(
                "The conditions' ratings compared",
                TableExhibit(("Item", "Conditions", *_DIFFERENCE_COLUMNS), rows, 2),
                f"{_tally(results).capitalize()}.",
                sentences(method, reasons(results)),
            )
        )
    return section


def _responses(title: str, items: list[Figures]) -> Exhibit:
    rows = [
        (
            label,
            ", ".join(f"{count} chose “{response}”" for response, count in of["counts"].items()),
            number(of["responses"]),
            interval(of["mean"], of["interval"] or {}, partial(number, digits=2)),
        )
        for item in items
        for label, of in [
            (item["text"], item),
            *((f"… in “{name}”", of) for name, of in item["conditions"].items()),
        ]
    ]
    most = counted(max(item["responses"] for item in items), "response")
    return Exhibit(
        title,
        TableExhibit(("Item", "Counts", "Responses", "Mean (95% interval)"), rows, text_columns=2),
        f"The items have up to {most} each. Free text is in the export.",
    )
