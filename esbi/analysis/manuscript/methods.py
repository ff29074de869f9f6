"""A draft of a paper's methods, from the report's figures and so from the logs."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

from esbi.analysis.figures.values import Figures
from esbi.analysis.report.design import (
    condition_in_words,
    losses_in_words,
    order_in_words,
    settings_in_words,
)
from esbi.analysis.report.words import number, sentences
from esbi.core.protocol import Protocol
from esbi.core.words import counted, listed

_REFERENCES = {
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure."
    " Scandinavian Journal of Statistics, 6(2), 65–70.",
    "Justeson & Katz, 1995": "Justeson, J. S., & Katz, S. M. (1995). Technical terminology: Some"
    " linguistic properties and an algorithm for identification in text. Natural Language"
    " Engineering, 1(1), 9–27.",
    "Krippendorff, 2004": "Krippendorff, K. (2004). Content analysis: An introduction to its"
    " methodology (2nd ed.). Sage.",
    "McFadden, 1974": "McFadden, D. (1974). Conditional logit analysis of qualitative choice"
    " behavior. In P. Zarembka (Ed.), Frontiers in econometrics (pp. 105–142). Academic Press.",
    "Robertson & Zaragoza, 2009": "Robertson, S., & Zaragoza, H. (2009). The probabilistic"
    " relevance framework: BM25 and beyond. Foundations and Trends in Information Retrieval, 3(4),"
    " 333–389.",
    "Wacholder, 1998": "Wacholder, N. (1998). Simplex NPs clustered by head: A method for"
    " identifying significant topics within a document. Proceedings of the COLING-ACL Workshop on"
    " the Computational Treatment of Nominals, 70–79.",
    "Wacholder & Song, 2003": "Wacholder, N., & Song, P. (2003). Toward a task-based gold standard"
    " for evaluation of NP chunks and technical terms. Proceedings of HLT-NAACL 2003.",
}
_CITED_FOR = {"HS": "Wacholder, 1998", "TT": "Justeson & Katz, 1995"}
_PLACES = {"window": "in ESBI's own window", "browser": "in a web browser"}


def methods(study: Figures, figures: Figures) -> dict[str, list[str]]:
    """The paragraphs under each heading. `figures` is one family's part of `study`."""
    protocol = Protocol.model_validate(figures["design"]["protocol"])
    parts = {
        "Subjects": _subjects(figures),
        "Materials": _materials(figures),
        "Procedure": _procedure(figures, protocol),
        "Analysis": _analysis(study, figures),
    }
    text = {heading: [sentences(*each)] for heading, each in parts.items()}
    said = " ".join(paragraphs[0] for paragraphs in text.values())
    return text | {"References": [full for short, full in _REFERENCES.items() if short in said]}


def _subjects(figures: Figures) -> Iterator[str]:
    flow, version, design = figures["flow"], figures["version"], figures["design"]
    if figures["simulated"]:
        yield "SOME OR ALL OF THESE SUBJECTS ARE SIMULATED, so these figures are no findings."
    first, last = version["first_run"][:10], version["last_run"][:10]
    days = f"on {first}" if first == last else f"between {first} and {last}"
    places = listed(f"{number(n)} {_PLACES[name]}" for name, n in design["front_ends"].items())
    yield losses_in_words(flow)
    yield (
        f"We analysed {counted(flow['analysed'], 'run')} by"
        f" {counted(figures['overview']['subjects'], 'subject')}, made {days} ({places});"
        f" {number(flow['finished'])} reached the end."
    )


def _materials(figures: Figures) -> Iterator[str]:
    design = figures["design"]
    book = f"“{figures['version']['book']}”" if figures["version"]["book"] else "one book"
    pages = f"{counted(design['pages'], 'page')}, " * bool(design["pages"])
    yield (
        f"The text was {book} ({pages}{counted(design['words'], 'word')}), and there were"
        f" {counted(design['questions'], 'question')} about it."
    )
    for source in design["sources"]:
        cited = _CITED_FOR.get(source["name"], "")
        details = [cited, counted(source["terms"], "term"), settings_in_words(source)]
        told = "; ".join(filter(None, details))
        yield f"The source {source['name']} was {source['title']} ({told})."
        if source["note"]:
            yield f"Its maker's note reads: “{source['note']}”"


def _procedure(figures: Figures, protocol: Protocol) -> Iterator[str]:
    yield (
        "Subjects answered the questions by looking things up, after a practice question, in a"
        " design that follows that of the original experiment (Wacholder & Song, 2003)."
    )
    if conditions := protocol.conditions:
        yield f"The study had {counted(len(conditions), 'condition')}:"
        cited = {"fulltext": " (Robertson & Zaragoza, 2009)"}
        each = (
            f"“{c.name}”, {condition_in_words(c)}{cited.get(c.interface, '')}" for c in conditions
        )
        yield f"{'; '.join(each)}."
        within = "Every subject met each, in an order given by a balanced Latin square."
        yield within if protocol.design == "within" else "Each subject met one, in rotation."
    else:
        yield "All terms were merged into one searchable list, which did not show their sources."
    own = [f"{c.minutes:g} in “{c.name}”" for c in conditions if c.minutes]
    if len(own) == len(conditions) > 0:
        yield f"The minutes allowed were {listed(own)}."
    else:
        but = f" ({listed(own)})" if own else ""
        yield f"Subjects had {protocol.minutes:g} minutes in all{but}."
    if protocol.question_seconds:
        yield f"A question could take at most {protocol.question_seconds:g} seconds."
    yield (
        f"The questions came {order_in_words(protocol)}, and after each the subject rated its"
        " difficulty from 1 to 5. From a page that they had opened, subjects could turn"
        f" {counted(protocol.neighbour_pages, 'page')} either way."
    )
    for when, items in (
        ("before the questions", protocol.before),
        ("after each block", protocol.after_block),
        ("at the end", protocol.after),
    ):
        if items:
            yield f"A questionnaire of {counted(len(items), 'item')} came {when}."
    if (count := len(figures["versions"])) > 1:
        yield f"The study had {count} versions, analysed together; this describes the last."


def _analysis(study: Figures, figures: Figures) -> Iterator[str]:
    if plan := study["plan"]:
        if frozen := plan["frozen"]:
            runs = frozen["runs_before"]
            when = f"after {counted(runs, 'run')} had begun" if runs else "before any real run"
            day, digest = frozen["utc"][:10], frozen["digest"][:12]
            yield f"The plan was frozen on {day}, {when} (its SHA-256 digest begins {digest})."
            if plan["changes"]:
                yield f"The report lists {counted(len(plan['changes']), 'later change')}."
        if primary := figures["primary"]:
            yield f"The primary outcome was “{primary['label']}”."
        if plan["rules"] and "excluded" not in study["filters"]["include"]:
            yield f"The rules exclude a subject who {', or who '.join(plan['rules'])}."
    if (accuracy := figures["accuracy"])["graded"]:
        yield (
            f"{counted(len(accuracy['graders']), 'grader')} marked"
            f" {counted(accuracy['graded'], 'answer')} from 1 (very accurate) to 3, blind to"
            " subject and condition."
        )
        if (alpha := accuracy["agreement"].get("alpha")) is not None:
            yield f"Their ordinal alpha (Krippendorff, 2004) was {number(alpha, 2)}."
    if "choices" in (model := figures["model"]) and "reason" not in model:
        yield (
            f"Preference was estimated from {counted(model['choices'], 'click')} in search results"
            " by a conditional logit (McFadden, 1974) among the rows that had been on screen for"
            f" {model['seen_ms']:g} ms. It controlled for a row's position and its match with the"
            " query and the question, and had crossed random effects for subjects, questions and"
            " terms."
        )
    if (compared := figures["conditions"]) and compared["tests"]:
        grade = "1" if compared["correct_grade"] == 1 else f"{compared['correct_grade']} or better"
        yield (
            "Conditions were compared on finished blocks, by linear mixed models with crossed"
            " effects for subjects and questions, each of which could differ by condition (by"
            " amounts that summed to zero), with Satterthwaite's degrees of freedom."
        )
        if accuracy["graded"]:
            yield f"An answer was correct if its median grade was {grade}."
        if models := {
            test["model"] for item in figures["questionnaires"] for test in item["tests"]
        }:
            kind = "paired" if "paired" in models else "Welch's"
            yield (
                f"Questionnaire scales were compared by {kind} t-tests. To allow for other"
                " questions, each test's error also included the question-by-condition variance of"
                " the difficulty ratings, scaled by the slope of the responses on difficulty."
            )
        yield "P-values were corrected for multiple tests (Holm, 1979)."
    libraries = (f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas"))
    yield (
        f"Intervals are 95% and tests two-sided. We used ESBI {study['esbi']} for the analysis,"
        f" with Python {platform.python_version()}, {listed(libraries)}."
    )
