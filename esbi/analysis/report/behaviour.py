"""The page's account of what subjects did, and what came of it."""

from esbi.analysis.figures.behaviour import LONG_ABSENCE_SECONDS, SMALL_PAGE
from esbi.analysis.figures.values import Figures
from esbi.analysis.report import comparisons
from esbi.analysis.report.exhibits import Exhibit, Section, TableExhibit, rating_scatter, share_bars
from esbi.analysis.report.words import (
    MISSING,
    number,
    p_clause,
    percent,
    question_name,
    sentences,
    significant,
    titled,
)
from esbi.core.words import counted, listed

_LISTED = 15
_ANSWER_CHARACTERS = 140

_OUTCOMES = {
    "answered": "Answered",
    "gave_up": "Given up",
    "timed_out": "Out of time",
    "ended": "Run ended early",
    "unfinished": "Run not finished",
}


def usefulness(figures: Figures) -> Section:
    exhibits = []
    for make in (_leads, _time, _coverage):
        for condition, useful in figures["usefulness"]["conditions"].items():
            if useful["sources"]:
                exhibits.append(exhibit := make(useful, figures["sources"]))
                exhibit.title = titled(exhibit.title, condition)
    return Section("Did the terms lead to the answer?", exhibits)


def _any(sources: Figures, key: str) -> bool:
    return any(of[key] is not None for of in sources.values())


def _leads(useful: Figures, colours: list[str]) -> Exhibit:
    title = "Clicks that led to the answer"
    kinds = useful["sources"] | {"head rows": useful["head_rows"]}
    if not _any(kinds, "reached_answer"):
        return Exhibit(title, None, "No row was clicked for a question that names its pages.")
    groups = {
        label: {name: of[key] for name, of in kinds.items()}
        for key, label in (
            ("offered_answer", "One of its contexts is on the answer's pages"),
            ("reached_answer", "The subject reached the answer, on a page or in a listed sentence"),
            ("opened_answer", "The subject opened, or turned to, one of those pages"),
        )
    }
    counts = listed(f"{number(of['clicks'])} on {name}" for name, of in kinds.items())
    return Exhibit(
        title,
        share_bars(groups, colours, "Share of the clicks"),
        "",
        "A click lists the term's contexts, which are sentences of the book, and a subject may"
        " answer straight from one. That counts as reaching the answer if the sentence was on"
        " screen and comes from the answer's pages, and if the subject then either clicked"
        " nothing more or largely used its words. These shares describe this study, and are not"
        f" tested. Only questions that name their pages count, and their clicks were {counts}.",
    )


def _time(useful: Figures, colours: list[str]) -> Exhibit:
    title, sources = "Time to answer", useful["sources"]
    if not _any(sources, "median_seconds"):
        return Exhibit(title, None, "No answer was handed in after opening a context.")
    rows = [
        (name, number(of["answers"]), number(of["median_seconds"])) for name, of in sources.items()
    ]
    return Exhibit(
        title,
        TableExhibit(("Source", "Answers", "Median seconds"), rows),
        "",
        "An answer is credited to the sources of the last context that the subject opened, or of"
        " the listed sentence that they answered from. Subjects chose their own terms, so a"
        " difference may come from the questions"
        " rather than the source.",
    )


def _coverage(useful: Figures, colours: list[str]) -> Exhibit:
    title = "How much of the reference answer was in what subjects opened"
    sources = useful["sources"]
    if not _any(sources, "context_coverage"):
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
        share_bars(groups, colours, "Mean share of the reference answer's terms"),
        "",
        "Each bar is the share of the reference answer's content words that the text contains,"
        " whatever their endings (the term coverage of Sarker, Mollá and Paris, 2012). In the"
        " second and third groups, a source scores higher just by having more of its contexts"
        f" opened. The numbers opened were {counts}.",
    )


def questions(figures: Figures) -> Section:
    if not figures["questions"]:
        return Section("The questions", [Exhibit("Outcomes", None, "Nobody reached a question.")])
    exhibits = [_outcomes(figures["overview"]), _each(figures), _difficulty(figures)]
    return Section("The questions", [*exhibits, *comparisons.early_late(figures["early_late"])])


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
    conditions = list(figures["usefulness"]["conditions"])
    rows = [
        (
            question_name(of["id"]),
            of["text"],
            number(of["attempts"]),
            *(percent(of["answered_by_condition"].get(name)) for name in conditions),
            number(of["median_seconds"]),
            percent(of["reached_answer"]),
            *(number(of[key], 1) for key in ("difficulty", "rating", "grade")),
        )
        for of in figures["questions"]
    ]
    answered = (f"Answered in “{name}”" if name else "Answered" for name in conditions)
    header = "Id", "Question", "Tried", *answered, "Median seconds", "Reached answer"
    table = TableExhibit(
        (*header, "Expected difficulty", "Mean rating", "Mean grade"), rows, text_columns=2
    )
    return Exhibit(
        "Question by question",
        table.without_empty_columns(),
        "",
        "In the shares and means, each condition weighs the same." * (len(conditions) > 1),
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


def searching(figures: Figures) -> Section:
    each = figures["searches"]["conditions"]
    exhibits = [_not_found(searches, condition) for condition, searches in each.items()]
    exhibits.append(_unread(figures["unread_answers"]))
    return Section("Where the index was not enough, or not used", exhibits)


def _cut(length: int) -> str:
    return f"These are the first {_LISTED} of {number(length)}. The JSON report has all." * (
        length > _LISTED
    )


def _not_found(searches: Figures, condition: str) -> Exhibit:
    title, unfound = titled("Searched for and not found", condition), searches["not_found"]
    if not unfound:
        none = "Every search found something." if searches["searches"] else "Nobody searched."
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
        " nothing.",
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
        f" ({percent(len(answers) / unread['answered'])}) came with no context opened. Of those,"
        f" {number(unread['found_in_list'])} came from a listed sentence on the answer's pages, and"
        f" {number(unread['no_click'])} came with no click at all.",
        sentences(
            "For the rest, the subject may have known or guessed the answer, or read it elsewhere.",
            _cut(len(answers)),
        ),
    )


def flagged(runs: list[Figures]) -> Section:
    rows = [
        (
            of["subject"],
            of["front_end"],
            f"{of['absences']} ({number(of['absent_seconds'])} s)" if of["absences"] else MISSING,
            f"{of['pastes']} ({number(of['pasted_characters'])} characters)"
            if of["pastes"]
            else MISSING,
            *(number(of[key] or None) for key in ("unexplained_pastes", "gaps")),
            f"{of['least_width']:g} × {of['least_height']:g}" if of["least_width"] else MISSING,
        )
        for of in runs
    ]
    header = "Subject", "Front end", "Times away", "Pastes", "Answers not from the pages", "Gaps"
    exhibit = Exhibit(
        "Signs of attention elsewhere",
        TableExhibit((*header, "Smallest page"), rows, text_columns=2).without_empty_columns(),
        f"{counted(len(runs), 'run')} may be worth a replay. All count unless you exclude them.",
        "A run is listed if its window was out of focus or hidden during questions for"
        f" {LONG_ABSENCE_SECONDS} seconds in all, if a pasted answer's words are not on the pages"
        " opened for it, if its machine slept or stalled, or if its page was under"
        f" {SMALL_PAGE[0]:,} × {SMALL_PAGE[1]} pixels. A paste may also have come from a listed"
        " sentence.",
    )
    return Section("Runs to look at", [exhibit] * bool(runs))
