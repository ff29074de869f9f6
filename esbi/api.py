"""ESBI from Python. docs/commands.md has examples.

    from esbi import api

    study = api.open_study("my-study")
    clicks = api.tables(study)["clicks"]

Wherever a function takes `**filters`, they are those of the command line: `include`, `subjects`,
`questions`, `conditions` and `version`. What was left out or could not be read is told by a
`StudyWarning`; a user's mistake raises `EsbiError`.
"""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from esbi.analysis import export as exporting
from esbi.analysis.dictionary import DICTIONARY, TABLES, dictionary_columns
from esbi.analysis.figures import study_figures
from esbi.analysis.report import write_report
from esbi.analysis.selection import Filters, select
from esbi.analysis.tables import Reader, frame
from esbi.core.errors import EsbiError, StudyError
from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.terms.listing import ranked, term_table
from esbi.workflows import share as sharing
from esbi.workflows.plan import freeze_plan, write_plan

__all__ = [
    "EsbiError",
    "Study",
    "StudyWarning",
    "build",
    "choices",
    "dictionary",
    "export",
    "figures",
    "open_study",
    "paper",
    "plan",
    "report",
    "search",
    "share",
    "tables",
    "terms",
    "typed",
]

StudyOrFolder = Study | Path | str


class StudyWarning(UserWarning):
    """Runs were left out, or are in doubt."""


def open_study(study: StudyOrFolder) -> Study:
    """Every function here takes what this returns, or a study's folder."""
    return study if isinstance(study, Study) else Study.open(study)


def build(study: StudyOrFolder) -> Study:
    """Read the book, and find, merge and index its terms."""
    from esbi.workflows.build import build_study

    build_study(study := open_study(study))
    return study


def terms(study: StudyOrFolder, source: str = "") -> pd.DataFrame:
    """The terms of today's build, best first, as `esbi terms --json` gives them."""
    built = load_build(open_study(study))
    return _terms_frame(term_table(built, ranked(built, source)))


def search(
    study: StudyOrFolder, text: str, substring: bool = False, case_sensitive: bool = False
) -> pd.DataFrame:
    """The terms that a subject's search would find in today's build."""
    built = load_build(open_study(study))
    finder = TermFinder(built.build)
    found = finder.search(Query(text, substring, case_sensitive), finder.build.sources)
    return _terms_frame(term_table(built, found.tolist()))


def tables(study: StudyOrFolder, *names: str, **filters: Any) -> dict[str, pd.DataFrame]:
    """The exported tables by name: all of them, or only those named."""
    if unknown := set(names) - set(TABLES):
        raise StudyError(
            f"There is no table “{min(unknown)}”.", f"Choose from {', '.join(TABLES)}."
        )
    selection = select(open_study(study), Filters(**filters))
    frames = Reader(selection).frames(dict.fromkeys(names) or TABLES)
    selection.notice_versions()
    _warn(selection.notices)
    return frames


def dictionary() -> pd.DataFrame:
    """What each column of each table means."""
    return frame(DICTIONARY, dictionary_columns())


def choices(study: StudyOrFolder, browse: bool = False, **filters: Any) -> pd.DataFrame:
    """What the choice model is fitted to: a row for each alternative of each choice."""
    selection = select(open_study(study), Filters(**filters))
    found = Reader(selection).one_family().choices(browse)
    _warn(selection.notices)
    return found


def figures(study: StudyOrFolder, **filters: Any) -> dict[str, Any]:
    """The report's figures, as its JSON has them."""
    found = study_figures(open_study(study), Filters(**filters))
    _warn(found["notices"])
    return found


def export(
    study: StudyOrFolder, out: Path | str, format: str = "csv", **filters: Any
) -> list[Path]:
    """Write the tables into a folder as csv, xlsx, jsonl or sqlite, and return the files."""
    written = exporting.export(open_study(study), Path(out), format, Filters(**filters))
    _warn(written.notices)
    return written.files


def report(study: StudyOrFolder, out: Path | str, **filters: Any) -> Path:
    """Write the report as HTML, or for a .json name its figures."""
    _warn(write_report(open_study(study), Path(out), Filters(**filters)).notices)
    return Path(out)


def plan(study: StudyOrFolder, out: Path | str | None = None, freeze: bool = False) -> Path:
    """Write the plan as HTML, and with `freeze` also record it with its digest and date."""
    write = freeze_plan if freeze else write_plan
    written = write(open_study(study), Path(out) if out else None)
    _warn(written.notices)
    return written.file


def paper(study: StudyOrFolder, out: Path | str, **filters: Any) -> list[Path]:
    """Write the report's figures and tables, and a draft of the methods, into a new folder."""
    from esbi.workflows.paper import write_paper

    written = write_paper(open_study(study), Path(out), Filters(**filters))
    _warn(written.notices)
    return written.files


def typed(study: StudyOrFolder, out: Path | str, **filters: Any) -> Path:
    """Write all that subjects typed to a new spreadsheet, to be read before it is shared."""
    sharing.write_typed(open_study(study), Path(out), Filters(**filters))
    return Path(out)


def share(
    study: StudyOrFolder, out: Path | str, typed: Path | str | None = None, **filters: Any
) -> list[Path]:
    """Write a de-identified data set into a new folder. `include` may name dates and book-text."""
    sheet = Path(typed) if typed else None
    written = sharing.share(open_study(study), Path(out), Filters(**filters), sheet)
    _warn(written.notices)
    return written.files


def _terms_frame(table: dict[str, list[Any]]) -> pd.DataFrame:
    # pandas would take empty columns for numbers.
    return pd.DataFrame(table, dtype=None if table["term"] else object)


def _warn(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(notice, StudyWarning, stacklevel=3)
