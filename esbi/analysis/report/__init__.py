"""The report: one self-contained page, or its figures as JSON."""

import json
from itertools import count
from pathlib import Path

from esbi.analysis.destination import check_destination
from esbi.analysis.export import Written
from esbi.analysis.figures import NO_CHANGE, study_figures
from esbi.analysis.figures.values import Figures
from esbi.analysis.report import behaviour, comparisons, paper, preference, robustness
from esbi.analysis.report.exhibits import Exhibit, Section, TableExhibit
from esbi.analysis.report.opening import opening, plan_and_subjects
from esbi.analysis.report.pages import render_page
from esbi.analysis.report.words import number
from esbi.analysis.selection import Filters
from esbi.core.errors import DataError
from esbi.core.files import write_text
from esbi.core.progress import Progress, silent
from esbi.study.folder import Study
from esbi.study.plan_settings import PREFERENCE

_SUFFIXES = (".html", ".htm", ".json")
_SHORT_NOTE = 100


def write_report(
    study: Study, out: Path, filters: Filters | None = None, progress: Progress = silent
) -> Written:
    """Write HTML, or JSON if that is how `out` is named."""
    check_destination(study, out)
    if out.suffix.lower() not in _SUFFIXES:
        raise DataError("A report is a web page or JSON.", "End its name in .html or .json.", out)
    figures = study_figures(study, filters, progress)
    if out.suffix.lower() == ".json":
        write_text(out, json.dumps(figures, ensure_ascii=False, allow_nan=False, indent=1) + "\n")
    else:
        write_text(out, render(figures))
    return Written([out], figures["runs"], figures["notices"])


def render(figures: Figures) -> str:
    versions = [figures, *figures["other_versions"]] if figures["version"] else []
    return render_page(
        "report.html",
        study=figures,
        parts=[
            (each, opening(figures, each), _said_once(sections(figures, each))) for each in versions
        ],
    )


def _said_once(made: list[Section]) -> list[Section]:
    """On one page a note need not be repeated, as it must in a paper's separate files."""
    first: dict[str, str] = {}
    for exhibit in (each for section in made for each in section.exhibits if each.number):
        earlier = first.setdefault(exhibit.method, exhibit.number)
        if earlier != exhibit.number and len(exhibit.method) > _SHORT_NOTE:
            exhibit.method = f"See the note to {earlier}."
    return made


def _versions(versions: list[Figures]) -> Section:
    rows = [
        (
            str(of["number"]),
            of["first_run"][:10],
            " ".join(of["changes"]) or NO_CHANGE * bool(at),
            number(of["runs"]),
        )
        for at, of in enumerate(versions)
    ]
    exhibit = Exhibit(
        "What differed between the versions",
        TableExhibit(("Version", "First run", "Changes from the one above", "Runs"), rows, 3),
        f"These {len(versions)} versions have the same book, sources and conditions, and are"
        " analysed together.",
        "Where their terms differ, the tables of terms count all that any version offered.",
    )
    return Section("The versions", [exhibit] * (len(versions) > 1))


def sections(study: Figures, figures: Figures) -> list[Section]:
    """Of one family of versions, with their exhibits numbered."""
    preferred = [preference.headline(figures), robustness.checks(figures)]
    compared = [comparisons.conditions(figures)]
    declared = (figures["primary"] or {}).get("outcome")
    conditions_first = declared != PREFERENCE if declared else not figures["has_rivals"]
    made = [
        plan_and_subjects(study, figures),
        *(compared + preferred if conditions_first else preferred + compared),
        comparisons.questionnaires(figures["questionnaires"]),
        paper.selection(figures),
        paper.form(figures),
        behaviour.usefulness(figures),
        paper.accuracy(figures),
        behaviour.questions(figures),
        behaviour.searching(figures),
        comparisons.front_ends(figures["front_ends"]),
        behaviour.flagged(figures["flagged"]),
        _versions(figures["versions"]),
    ]
    numbers = {"Table": count(1), "Figure": count(1)}
    for exhibit in (each for section in made for each in section.exhibits if each.body):
        kind = "Table" if isinstance(exhibit.body, TableExhibit) else "Figure"
        exhibit.number = f"{kind} {next(numbers[kind])}"
    return [section for section in made if section.exhibits]
