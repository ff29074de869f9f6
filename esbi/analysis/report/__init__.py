"""The report: one self-contained page, or its figures as JSON."""

import json
from datetime import UTC, datetime
from pathlib import Path

from esbi.analysis.destination import check_destination
from esbi.analysis.export import Written
from esbi.analysis.figures import NO_CHANGE, study_figures
from esbi.analysis.figures.values import Figures
from esbi.analysis.report import behaviour, comparisons, paper, preference
from esbi.analysis.report.exhibits import Exhibit, Finding, Section, TableExhibit
from esbi.analysis.report.words import number
from esbi.analysis.selection import Filters
from esbi.core.errors import DataError
from esbi.core.files import resource, write_text
from esbi.core.progress import Progress, silent
from esbi.core.sources import BUILT_IN_SOURCES
from esbi.core.words import counted
from esbi.study.folder import Study

_SUFFIXES = (".html", ".htm", ".json")
_BUILT_IN = {name: source.title for name, source in BUILT_IN_SOURCES.items()}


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
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, counted=counted)
    versions = [figures, *figures["other_versions"]] if figures["version"] else []
    return environment.get_template("report.html").render(
        study=figures,
        parts=[(each, _findings(each), _sections(each)) for each in versions],
        built_in=_BUILT_IN,
        today=datetime.now(UTC).date().isoformat(),
    )


def _findings(figures: Figures) -> list[Finding]:
    return [*preference.findings(figures), *comparisons.findings(figures["conditions"])]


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


def _sections(figures: Figures) -> list[Section]:
    sections = [
        preference.headline(figures),
        preference.checks(figures),
        comparisons.conditions(figures["conditions"]),
        paper.selection(figures),
        paper.form(figures),
        behaviour.usefulness(figures),
        paper.accuracy(figures),
        behaviour.questions(figures),
        behaviour.searching(figures),
        comparisons.front_ends(figures["front_ends"]),
        behaviour.flagged(figures["flagged"]),
        comparisons.questionnaires(figures["questionnaires"]),
        _versions(figures["versions"]),
    ]
    return [section for section in sections if section.exhibits]
