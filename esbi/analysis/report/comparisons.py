"""The page's account of one group against another. Every measure is shown, clear or not."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.design import condition_in_words
from esbi.analysis.report.exhibits import Exhibit, Section, TableExhibit, means_plot
from esbi.analysis.report.words import (
    MISSING,
    clear,
    corrected_p,
    interval,
    number,
    p_value,
    percent,
    reasons,
    sentences,
    titled,
)
from esbi.core.protocol import Protocol
from esbi.core.words import counted
from esbi.study.plan_settings import MEASURES

_Show = Callable[[float | None], str]


class Measure(NamedTuple):
    label: str
    show: _Show
    show_difference: _Show
    unit: str = ""
    """Of a difference."""


def measure(name: str) -> Measure:
    """One of MEASURES, or else a questionnaire's item."""
    label = MEASURES.get(name, name)
    if label.startswith("Share"):
        share = partial(percent, digits=1)
        return Measure(label, share, lambda v: number(v and 100 * v, 1), " percentage points")
    if label.startswith("Seconds"):
        return Measure(label, number, partial(number, digits=1), " seconds")
    show = partial(number, digits=1 if name == "answers" else 2)
    return Measure(label, show, show)


_WHEN = {
    "before": "Before the questions",
    "after_block": "After each block",
    "after": "After the questions",
}
_DIFFERENCE_COLUMNS = "Difference (95% interval)", "d", "p", "Corrected p"
_MODEL = (
    "The means and differences come from a linear mixed model. It allows for some subjects doing"
    " better than others, for some questions being harder, and for either being better suited to"
    " one {}. A question that was cut short by the end of its block is left out, except from the"
    " count of answers."
)


def known_measures(compared: Figures, without: str = "") -> dict[str, Measure]:
    return {
        key: measure(key)
        for key in MEASURES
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


def key_measures(figures: Figures) -> list[str]:
    """The declared one, then success and speed as far as they are known, whatever they show."""
    ungraded = figures["conditions"]["ungraded"]
    usual = ("reached_answer", "seconds") if ungraded else ("correct", "seconds_to_correct")
    declared = (figures["primary"] or {}).get("outcome", "")
    return [key for key in dict.fromkeys([declared, *usual]) if key in MEASURES]


def awaiting_grades(compared: Figures) -> str:
    if not compared["ungraded"]:
        return ""
    return f"Accuracy is not known, with {counted(compared['ungraded'], 'answer')} not yet graded."


def conditions(figures: Figures) -> Section:
    section = Section("The conditions")
    if compared := figures["conditions"]:
        method = sentences(
            f"The conditions are compared {compared['design']} subjects."
            f" {_MODEL.format('condition')}",
            awaiting_grades(compared)
            or f"An answer is correct if its grade is at most {compared['correct_grade']}."
            " The time to a correct answer counts only the questions that were solved, so"
            " a condition in which only easy ones are solved looks fast.",
        )
        section.exhibits = [
            _subjects(compared, Protocol.model_validate(figures["design"]["protocol"])),
            *_plots(compared, key_measures(figures)),
            *_tables(compared, "Each condition", "Condition", known_measures(compared), method),
        ]
    return section


def _plots(compared: Figures, keys: list[str]) -> Iterator[Exhibit]:
    for key in keys:
        means = {name: of["estimates"][key] for name, of in compared["groups"].items()}
        if means := {name: of for name, of in means.items() if of["high"]}:
            label, show, *_ = measure(key)
            note = "Two intervals can overlap although the difference is clear."
            yield Exhibit(label, means_plot(means, show, "Means, with 95% intervals"), "", note)


def front_ends(found: Figures | None) -> Section:
    section = Section("Window and browser")
    method = "Subjects were not given a front end at random, so the people may differ too."
    for condition, compared in (found["conditions"] if found else {}).items():
        title, told = titled("Each front end", condition), f"{method} {_MODEL.format('front end')}"
        section.exhibits += _tables(compared, title, "Front end", known_measures(compared), told)
    return section


def early_late(compared: Figures) -> list[Exhibit]:
    method = sentences(
        "The first half of each block's questions is set against the second.",
        "The order was fixed, so these are also different questions."
        * (compared["order"] == "fixed"),
        _MODEL.format("half").replace(", except from the count of answers", ""),
    )
    return _tables(
        compared,
        "Early and late questions",
        "Half",
        known_measures(compared, without="answers"),
        method,
    )


def _subjects(compared: Figures, protocol: Protocol) -> Exhibit:
    shows = {each.name: condition_in_words(each) for each in protocol.conditions}
    groups = compared["groups"]
    rows = [
        (
            name,
            shows[name],
            number(of["subjects"]),
            number(of["unfinished"]),
        )
        for name, of in groups.items()
    ]
    return Exhibit(
        "Who is compared",
        TableExhibit(("Condition", "Shows", "Subjects who finished it", "Left out"), rows, 2),
        "",
        "A subject has finished a condition once they have answered or given up all its"
        " questions, or its time is up. Anyone who has not is left out of that condition. If many"
        " more drop out of one condition than of another, that is a result in itself.",
    )


def _tables(
    compared: Figures, title: str, group: str, measures: dict[str, Measure], method: str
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
        for key, (label, show, *_) in measures.items()
        for at, name in enumerate(compared["groups"])
        for of in [compared["groups"][name]["estimates"][key]]
    ]
    header = "Measure", group, "Subjects", "Questions in all", "Mean (95% interval)"
    method = f"{method} The intervals show what other subjects and questions might give."
    means = Exhibit(title, TableExhibit(header, rows, 2), "", method)
    return [means, *(_differences(test, measures) for test in compared["tests"])]


def _difference_cells(test: Figures, show: _Show) -> tuple[str, ...]:
    if "p" not in test:
        return (MISSING,) * len(_DIFFERENCE_COLUMNS)
    difference = interval(test["estimate"], test, show)
    return difference, number(test["d"], 2), p_value(test), p_value(corrected_p(test))


def _differences(test: Figures, measures: dict[str, Measure]) -> Exhibit:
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
            "Each difference is the first mean minus the second, and is in percentage"
            " points for a share. The column d gives it in standard deviations of one"
            " attempt. A difference is clear if its corrected p is under 0.05. The"
            " correction is Holm's, and allows for testing many measures and pairs at"
            " once. The intervals are not corrected." * made,
            reasons(results),
        ),
    )


def questionnaires(items: list[Figures]) -> Section:
    section = Section("Questionnaires")
    for when, title in _WHEN.items():
        if asked := [of for of in items if of["when"] == when]:
            section.exhibits.append(_responses(title, asked))
    if tests := [(item, test) for item in items for test in item["tests"]]:
        show = partial(number, digits=2)
        rows = [(i["text"], _pair(t), *_difference_cells(t["mean"], show)) for i, t in tests]
        results = [test["mean"] for _, test in tests]
        kind = "a paired" if tests[0][1]["model"] == "paired" else "Welch's"
        method = (
            f"Each row is {kind} t-test, widened to allow for questions that happen to suit one"
            " condition. The column d gives the difference in standard deviations. A difference is"
            " clear if p is under 0.05 after Holm's correction for all the rows."
        )
        section.exhibits.append(
            Exhibit(
                "The conditions' ratings compared",
                TableExhibit(("Item", "Conditions", *_DIFFERENCE_COLUMNS), rows, 2),
                f"{_tally(results).capitalize()}.",
                sentences(method, reasons(results)),
            )
        )
    return section


def _passed(item: Figures) -> str:
    return "" if item["right"] is None else f" (an attention check, {percent(item['right'])} right)"


def _responses(title: str, items: list[Figures]) -> Exhibit:
    rows = [
        (
            label,
            "; ".join(f"“{response}” {count}" for response, count in of["counts"].items()),
            number(of["responses"]),
            interval(of["mean"], of["interval"] or {}, partial(number, digits=2)),
        )
        for item in items
        for label, of in [
            (item["text"] + _passed(item), item),
            *((f"… in “{name}”", of) for name, of in item["conditions"].items()),
        ]
    ]
    return Exhibit(
        title,
        TableExhibit(
            ("Item", "Each response, and how often", "Responses", "Mean (95% interval)"),
            rows,
            text_columns=2,
        ),
        "",
        "Responses in words are in the exported tables." * any(i["kind"] == "text" for i in items),
    )
