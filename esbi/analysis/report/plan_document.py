"""The plan as a page to print, for an ethics board or a pre-registration."""

from collections.abc import Iterator
from importlib.metadata import version

from markupsafe import Markup

from esbi.analysis.dictionary import TABLES
from esbi.analysis.plan.frozen import FrozenPlan, Plan
from esbi.analysis.plan.rules import in_words
from esbi.analysis.report.design import condition_in_words, order_in_words, settings_in_words
from esbi.analysis.report.exhibits import TableExhibit
from esbi.analysis.report.pages import render_page
from esbi.analysis.report.words import number, sentences
from esbi.core.events import FrontEnd
from esbi.core.protocol import Item, Protocol
from esbi.core.words import counted, listed
from esbi.run.passages import markdown_html
from esbi.run.version import texts_used
from esbi.study.plan_settings import MEASURES, PREFERENCE, outcomes

_QUESTIONNAIRES = {
    "before": "Questionnaire before the questions",
    "after_block": "Questionnaire after each block",
    "after": "Questionnaire at the end",
}
_TEXTS = {
    "instructions": "Instructions for the list of terms",
    "printed_instructions": "Instructions for the printed index",
    "fulltext_instructions": "Instructions for the search of the text",
}


def render_plan(plan: Plan, frozen: FrozenPlan | None, runs_before: int) -> str:
    protocol = plan.version.protocol
    return render_page(
        "plan.html",
        plan=plan,
        protocol=protocol,
        frozen=frozen,
        runs_before=runs_before,
        esbi=version("esbi"),
        in_browser=plan.declared.front_end is FrontEnd.BROWSER,
        declared=dict(_declared(plan)),
        design=dict(_design(plan)),
        conditions=_conditions(protocol),
        sources=_sources(plan),
        questions=_questions(plan),
        texts=[
            (
                name,
                _TEXTS.get(name, name.capitalize()),
                Markup(markdown_html(getattr(protocol, name))),
            )
            for name in texts_used(protocol)
        ],
        questionnaires={
            title: TableExhibit(("Id", "Item", "Answered with"), list(map(_item, items)), 3)
            for when, title in _QUESTIONNAIRES.items()
            if (items := getattr(protocol, when))
        },
        tables=TableExhibit(
            ("Table", "A row is", "Columns"),
            [(name, table.about, ", ".join(table.names)) for name, table in TABLES.items()],
            3,
        ),
    )


def _declared(plan: Plan) -> Iterator[tuple[str, str]]:
    declared, protocol = plan.declared, plan.version.protocol
    outcome = declared.outcome_in(protocol)
    yield "Hypothesis", declared.hypothesis or "None is stated."
    if outcome:
        every = f"every pair of {'sources' if outcome == PREFERENCE else 'conditions'}"
        pair = " against ".join(f"“{name}”" for name in declared.compare) or every
        yield "Primary outcome", f"{outcomes(protocol)[outcome]}: {pair}."
        yield "Its analysis", _analysis(plan, outcome)
    else:
        yield "Primary outcome", "None is declared."
    size = f"{counted(declared.subjects, 'subject')}, after exclusions."
    yield (
        "Planned size",
        sentences(size if declared.subjects else "None is stated.", declared.size_reason),
    )
    rules = in_words(declared.exclude)
    yield (
        "Exclusions",
        sentences(
            f"A subject is excluded who {', or who '.join(rules)}."
            if rules
            else "No rule is declared.",
            "Pilot runs, practice questions and anyone who is screened out are never counted.",
            "An unfinished block is left out when conditions are compared on the questions."
            * bool(protocol.conditions),
        ),
    )


def _analysis(plan: Plan, outcome: str) -> str:
    if outcome == PREFERENCE:
        model = (
            "A conditional logit model predicts which row is clicked, among those that had been"
            f" on screen for {plan.analysis.seen_ms:g} ms. It allows for a row's position and for"
            " how well the row matches the search and the question. It has random effects for"
            " subjects, questions and terms."
        )
    elif outcome in MEASURES:
        model = (
            "A linear mixed model is fitted, with crossed effects for subjects and questions."
            " Each of these effects may differ by condition."
        )
    else:
        test = "A paired t-test" if plan.version.protocol.design == "within" else "Welch's t-test"
        model = (
            f"{test} is used. Its standard error also allows for questions that happen to suit one"
            " condition."
        )
    return sentences(
        model,
        "Answers are graded blind from 1 (very accurate) to 3, and one is correct if its median"
        f" grade is at most {plan.analysis.correct_grade}."
        * ("correct" in outcome and outcome in MEASURES),
        "Tests are two-sided at 0.05, with Holm's correction if there are several pairs. All other"
        " results are secondary.",
    )


def _design(plan: Plan) -> Iterator[tuple[str, str]]:
    protocol = plan.version.protocol
    pages = f", of {counted(plan.pages, 'page')}" * bool(plan.pages)
    yield (
        "Task",
        (
            f"Subjects answer up to {counted(len(plan.questions), 'question')} about"
            f" {f'“{plan.book}”' if plan.book else 'a book'}{pages}. They look the answers up,"
            " and rate how hard each was to find."
        ),
    )
    in_browser = plan.declared.front_end is FrontEnd.BROWSER
    yield (
        "Where",
        "In the subject's own browser." if in_browser else "At the experimenter's computer.",
    )
    if not protocol.conditions:
        yield "Conditions", "None. The sources are merged in one list, which does not label them."
    elif protocol.design == "within":
        yield (
            "Conditions",
            "Each subject meets every condition, in an order given by a balanced Latin square.",
        )
    else:
        yield "Conditions", "Each subject meets one condition. They are given out in turn."
    limit = protocol.question_seconds
    yield (
        "Time",
        sentences(
            "The table below gives the time for each condition."
            if protocol.conditions
            else f"{protocol.minutes:g} minutes.",
            f"One question may take at most {limit:g} seconds." * bool(limit),
            "Instructions, practice, ratings and questionnaires are not timed.",
        ),
    )
    yield "Order", f"The questions come {order_in_words(protocol)}."
    turned = counted(protocol.neighbour_pages, "page")
    yield "Reading", f"Subjects may turn {turned} either way from the page that they open."


def _conditions(protocol: Protocol) -> TableExhibit:
    blocks = len(protocol.conditions) if protocol.design == "within" else 1
    rows = [
        (each.name, condition_in_words(each), f"{each.minutes or protocol.minutes / blocks:.3g}")
        for each in protocol.conditions
    ]
    return TableExhibit(("Condition", "Subjects get", "Minutes"), rows, 2)


def _sources(plan: Plan) -> TableExhibit:
    rows = [
        (each.name, each.title, settings_in_words(each.model_dump()), number(each.terms))
        for each in plan.sources
    ]
    return TableExhibit(("Source", "Is", "Settings", "Terms"), rows, 3)


def _questions(plan: Plan) -> TableExhibit:
    rows = [
        (q.id, q.question, q.answer, q.pages or number(None), number(q.seconds))
        for q in plan.questions
    ]
    header = "Id", "Question", "Reference answer", "Pages", "Seconds"
    return TableExhibit(header, rows, 3).without_empty_columns()


def _item(item: Item) -> tuple[str, str, str]:
    def quoted(texts: list[str]) -> list[str]:
        return [f"“{text}”" for text in texts]

    options = quoted(item.options) or [""]
    limits = (
        f", at {word} {n:g}"
        for word, n in (("least", item.least), ("most", item.most))
        if n is not None
    )
    form = {
        "scale": f"A scale from 1 to {item.points}"
        + f" ({' to '.join(options)})" * bool(item.options),
        "choice": f"One of {listed(options)}",
        "multiple": f"Any of {listed(options)}",
        "number": f"A number{''.join(limits)}",
        "text": "Free text",
    }[item.kind]
    return (
        item.id,
        item.text,
        sentences(
            f"{form}.",
            "Optional." * item.takes(""),
            f"Only those who answer {' or '.join(quoted(item.admit))} may go on."
            * bool(item.admit),
            f"This is an attention check, which is passed by {', '.join(quoted(item.correct))}."
            * bool(item.correct),
        ),
    )
