"""The page's account of what subjects did, and what came of it."""

from collections.abc import Callable

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.exhibits import Exhibit, Section, TableExhibit, rating_scatter, share_bars
from esbi.analysis.report.words import (
    listed,
    number,
    p_clause,
    p_value,
    percent,
    question_name,
    reasons,
    sentences,
    significant,
)
from esbi.core.words import counted

_LISTED = 15
_ANSWER_CHARACTERS = 140

_MEASURES: dict[str, tuple[str, Callable[[float | None], str]]] = {
    "answers": ("Questions answered", lambda value: number(value, 1)),
    "answered": ("Share of questions answered", percent),
    "seconds": ("Seconds to an answer", number),
    "searches": ("Searches per question", lambda value: number(value, 1)),
    "clicks": ("Clicks per question", lambda value: number(value, 1)),
    "reached_answer": ("Share that reached the answer's pages", percent),
    "rating": ("Difficulty rating (1 is very easy)", lambda value: number(value, 2)),
    "grade": ("Grade (1 is very accurate)", lambda value: number(value, 2)),
}
_OUTCOMES = {
    "answered": "Answered",
    "gave_up": "Given up",
    "timed_out": "Out of time",
    "ended": "Ended by the experimenter",
    "unfinished": "Run not finished",
}


def usefulness(figures: Figures) -> Section:
    exhibits = [_leads(figures), _time(figures), _coverage(figures)]
    return Section("Did the terms lead to the answer?", exhibits)


def _ranked(sources: Figures, key: str, show: Callable[[float], str]) -> str:
    known = sorted((-of[key], name) for name, of in sources.items() if of[key] is not None)
    return listed(f"{show(-value)} for {name}" for value, name in known) if known else ""


def _leads(figures: Figures) -> Exhibit:
    title, useful = "Clicks that led to the answer's pages", figures["usefulness"]
    kinds = useful["sources"] | {"head rows": useful["head_rows"]}
    if not (ranked := _ranked(kinds, "reached_answer", percent)):
        return Exhibit(title, None, "No row was clicked for a question that names its pages.")
    groups = {
        label: {name: of[key] for name, of in kinds.items()}
        for key, label in (
            ("offered_answer", "One of its contexts is on those pages"),
            ("reached_answer", "The subject then opened, or turned to, one of those pages"),
        )
    }
    counts = listed(f"{number(of['clicks'])} on {name}" for name, of in kinds.items())
    return Exhibit(
        title,
        share_bars(groups, figures["sources"], "Share of the clicks"),
        f"The share of clicks that took the subject to the answer's pages is {ranked}.",
        f"Clicks for questions that name their pages: {counts}.",
    )


def _time(figures: Figures) -> Exhibit:
    title, sources = "Time to answer", figures["usefulness"]["sources"]
    if not (ranked := _ranked(sources, "median_seconds", lambda value: f"{number(value)} s")):
        return Exhibit(title, None, "No answer was handed in after opening a context.")
    rows = [
        (name, number(of["answers"]), number(of["median_seconds"])) for name, of in sources.items()
    ]
    return Exhibit(
        title,
        TableExhibit(("Source", "Answers", "Median seconds"), rows),
        f"The median time to an answer is {ranked}.",
        "An answer belongs to the sources of the last context opened before it. Subjects chose"
        " their own terms, so a difference may come from the questions rather than the source.",
    )


def _coverage(figures: Figures) -> Exhibit:
    title = "How much of the reference answer was in what subjects opened"
    sources = figures["usefulness"]["sources"]
    if not (ranked := _ranked(sources, "context_coverage", percent)):
        return Exhibit(title, None, "No context was opened for a question with a reference answer.")
    groups = {
        label: {name: of[key] for name, of in sources.items()}
        for key, label in (
            ("context_coverage", "In one context's sentence"),
            ("attempt_coverage", "In all the sentences that a subject opened for a question"),
            ("page_coverage", "In those and the pages read from them"),
        )
    }
    counts = listed(f"{number(of['contexts'])} of {name}" for name, of in sources.items())
    return Exhibit(
        title,
        share_bars(groups, figures["sources"], "Mean share of the reference answer's terms"),
        f"The share of the reference answer in an opened context is {ranked}.",
        "Term coverage (Sarker, Mollá and Paris 2012) is the share of the reference answer's"
        " stemmed content words that a text holds. A source gains in the lower groups when more"
        f" of its contexts are opened. Contexts opened: {counts}.",
    )


def questions(figures: Figures) -> Section:
    if not figures["questions"]:
        return Section("The questions", [Exhibit("Outcomes", None, "Nobody reached a question.")])
    early_late = figures["early_late"]
    fixed = "The order was fixed, so a difference may come from the questions themselves."
    learning = _comparison(
        "Early against late questions",
        early_late,
        sentences(
            "The first half of each subject's questions against the second, by paired t-tests.",
            fixed * (early_late["order"] == "fixed"),
        ),
    )
    exhibits = [_outcomes(figures["overview"]), _each(figures), _difficulty(figures), learning]
    return Section("The questions", exhibits)


def _outcomes(overview: Figures) -> Exhibit:
    attempts, outcomes = overview["attempts"], overview["outcomes"]
    rows = [(_OUTCOMES[key], number(n), percent(n / attempts)) for key, n in outcomes.items() if n]
    return Exhibit(
        "Outcomes",
        TableExhibit(("Outcome", "Attempts", "Share"), rows),
        f"On average a subject reached {number(attempts / overview['subjects'], 1)} questions, and"
        f" answered {number(outcomes['answered'] / overview['subjects'], 1)}.",
    )


def _each(figures: Figures) -> Exhibit:
    rows = [
        (
            question_name(of["id"]),
            of["text"],
            number(of["attempts"]),
            percent(of["answered"]),
            number(of["median_seconds"]),
            percent(of["reached_answer"]),
            *(number(of[key], 1) for key in ("difficulty", "rating", "grade")),
        )
        for of in figures["questions"]
    ]
    header = "Id", "Question", "Tried", "Answered", "Median seconds", "Reached pages"
    table = TableExhibit(
        (*header, "Set difficulty", "Mean rating", "Mean grade"), rows, text_columns=2
    )
    least = min(figures["questions"], key=lambda of: of["answered"])
    return Exhibit(
        "Question by question",
        table.without_empty_columns(),
        "Every attempt ended in an answer."
        if least["answered"] == 1
        else f"The lowest share of attempts answered is {percent(least['answered'])},"
        f" for {question_name(least['id'])}.",
    )


def _difficulty(figures: Figures) -> Exhibit:
    title = "The experimenter's against the subjects' difficulty ratings"
    test = figures["difficulty"]["correlation"]
    if "reason" in test:
        return Exhibit(title, None, f"The ratings cannot be compared. {test['reason']}")
    points = [
        (of["difficulty"], of["rating"], f"{of['id']}: {of['text']}")
        for of in figures["questions"]
        if None not in (of["difficulty"], of["rating"])
    ]
    verdict = "The two ratings show no clear relation"
    if significant(test):
        found = "harder" if test["rho"] > 0 else "easier"
        verdict = f"Subjects found {found} the questions that the experimenter rated harder"
    return Exhibit(
        title,
        rating_scatter(points, "The experimenter's rating", "The subjects' mean rating"),
        f"{verdict}: Spearman's rho is {number(test['rho'], 2)} over"
        f" {counted(test['pairs'], 'question')}, {p_clause(test)}.",
        "Each dot is a question; 1 is very easy.",
    )


def conditions(figures: Figures) -> Section:
    section, compared = Section("The conditions"), figures["conditions"]
    if compared:
        shown = "; ".join(f"“{name}” shows {listed(s)}" for name, s in compared["sources"].items())
        tests = "paired t-tests" if compared["design"] == "within" else "Welch's t-tests"
        method = f"{shown}. They are compared {compared['design']} subjects, by {tests}."
        section.exhibits.append(_comparison("One condition against another", compared, method))
    return section


def _comparison(title: str, compared: Figures, method: str) -> Exhibit:
    groups, tests = compared["groups"], compared["tests"]
    measures = {
        key: measure
        for key, measure in _MEASURES.items()
        if any(of[key] is not None for of in groups.values())
    }
    if not measures:
        return Exhibit(title, None, "Too few questions were concluded to compare.", method)
    rows = [("Subjects", *(number(of["subjects"]) for of in groups.values()), *[""] * len(tests))]
    rows += [
        (label, *(show(of[key]) for of in groups.values()), *(p_value(t[key]) for t in tests))
        for key, (label, show) in measures.items()
    ]
    told = [
        f"{label.split(' (')[0]}: {show(groups[t['first']][key])} for “{t['first']}” against"
        f" {show(groups[t['second']][key])} for “{t['second']}” ({p_clause(t[key])})."
        for t in tests
        for key, (label, show) in measures.items()
        if significant(t[key])
    ]
    results = [test[key] for test in tests for key in measures]
    sentence = sentences(*told) or "No measure differs clearly."
    pairs = ["p" if len(tests) == 1 else f"p: {t['first']}, {t['second']}" for t in tests]
    return Exhibit(
        title,
        TableExhibit(("Mean of the subjects' means", *groups, *pairs), rows),
        sentence if any("p" in result for result in results) else "The data are too few to test.",
        sentences(
            method,
            "A question that the end of its block cut short is left out of the means. The p-values"
            " are not corrected for the number of tests.",
            reasons(results),
        ),
    )


def searching(figures: Figures) -> Section:
    exhibits = [_not_found(figures["searches"]), _unread(figures["unread_answers"])]
    return Section("Where the index was not enough, or not used", exhibits)


def _cut(length: int) -> str:
    return f"The first {_LISTED} of {number(length)}; the JSON report has all." * (length > _LISTED)


def _not_found(searches: Figures) -> Exhibit:
    title, unfound = "Searched for and not found", searches["not_found"]
    if not unfound:
        none = "Every search found a term." if searches["searches"] else "Nobody searched."
        return Exhibit(title, None, none)
    rows = [
        (
            of["text"],
            ", ".join(map(question_name, of["questions"])),
            number(of["subjects"]),
            number(of["searches"]),
        )
        for of in unfound[:_LISTED]
    ]
    return Exhibit(
        title,
        TableExhibit(("Search", "For questions", "Subjects", "Searches"), rows, text_columns=2),
        f"Of {counted(searches['searches'], 'search', 'searches')},"
        f" {number(searches['found_nothing'])} ({percent(searches['share_found_nothing'])}) found"
        " no term.",
        _cut(len(unfound)),
    )


def _unread(unread: Figures) -> Exhibit:
    title, answers = "Answers given with no context opened", unread["answers"]
    if not answers:
        none = "Every answer came after opening a context."
        return Exhibit(title, None, none if unread["answered"] else "No answer was handed in.")
    rows = [
        (
            of["subject"],
            question_name(of["question"]),
            of["answer"][:_ANSWER_CHARACTERS] + "…" * (len(of["answer"]) > _ANSWER_CHARACTERS),
            number(of["clicks"]),
            number(of["grade"]),
        )
        for of in answers[:_LISTED]
    ]
    return Exhibit(
        title,
        TableExhibit(
            ("Subject", "Question", "Answer", "Clicks", "Grade"), rows, text_columns=3
        ).without_empty_columns(),
        f"Of {counted(unread['answered'], 'answer')}, {number(len(answers))}"
        f" ({percent(len(answers) / unread['answered'])}) came with no context opened, and"
        f" {number(unread['no_click'])} of those with no click at all.",
        sentences(
            "The subject may have known or guessed the answer, or read it in the list of contexts.",
            _cut(len(answers)),
        ),
    )


def questionnaires(figures: Figures) -> Section:
    section = Section("Questionnaires")
    for when in ("before", "after"):
        if items := [of for of in figures["questionnaires"] if of["when"] == when]:
            section.exhibits.append(_questionnaire(f"{when.capitalize()} the questions", items))
    return section


def _questionnaire(title: str, items: list[Figures]) -> Exhibit:
    rows = [
        (
            label,
            ", ".join(f"{count} chose “{response}”" for response, count in of["counts"].items()),
            number(of["responses"]),
            number(of["mean"], 2),
        )
        for item in items
        for label, of in [
            (item["text"], item),
            *((f"… in “{name}”", of) for name, of in item["conditions"].items()),
        ]
    ]
    compared = [
        f"“{item['text']}”: {number(item['conditions'][t['first']]['mean'], 2)} for “{t['first']}”"
        f" against {number(item['conditions'][t['second']]['mean'], 2)} for “{t['second']}”"
        f" ({p_clause(t['mean'])})."
        for item in items
        for t in item["tests"]
        if "p" in t["mean"]
    ]
    most = counted(max(item["responses"] for item in items), "response")
    return Exhibit(
        title,
        TableExhibit(("Item", "Counts", "Responses", "Mean"), rows, text_columns=2),
        sentences(*compared, f"The items have up to {most} each. Free text is in the export."),
        "Welch's t-tests, not corrected for their number." * bool(compared),
    )
