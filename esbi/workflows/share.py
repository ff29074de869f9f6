"""`esbi share`: a data set that can be made public."""

import json
import secrets
import shutil
from collections.abc import Collection, Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from string import Template

import pandas as pd

from esbi.analysis.destination import check_destination
from esbi.analysis.dictionary import TABLES, Chunk
from esbi.analysis.export import Written
from esbi.analysis.figures import comparisons, model, questionnaires
from esbi.analysis.figures.outcomes import declared_tests, estimates, primary
from esbi.analysis.figures.values import Figures, plain
from esbi.analysis.plan.sources import describe_sources
from esbi.analysis.pooling import Pooled
from esbi.analysis.selection import INCLUDABLE, Filters, Selection, resolve, select
from esbi.analysis.sharing import model_tables, psych_ds, typed
from esbi.analysis.sharing.masking import EXTRAS, Mask
from esbi.analysis.tables import Reader
from esbi.analysis.version_lookup import VersionLookup
from esbi.core.errors import StudyError
from esbi.core.files import resource
from esbi.core.folders import files_under
from esbi.core.progress import Progress, silent
from esbi.core.tables import for_spreadsheet
from esbi.core.words import counted
from esbi.run.messages import Messages
from esbi.study.folder import Study
from esbi.workflows.new_folder import new_folder

_RESULTS = ["outcome", "label", "model", "first", "second", "enclosing"]
_FIGURES = ["primary", "estimate", "low", "high", "p"]


def write_typed(study: Study, out: Path, filters: Filters | None = None) -> int:
    """Write all that subjects typed to a sheet, to be read before sharing. Returns its length."""
    check_destination(study, out)
    if out.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise StudyError(
            "This is not the name of a spreadsheet.", "End it in .xlsx, .csv or .tsv.", out
        )
    if out.exists():
        raise StudyError("This file exists, and may hold your edits.", "Choose a new name.", out)
    selection, _ = _select(study, filters or Filters())
    return typed.write_sheet(out, Reader(selection).run_chunks(typed.TYPED_COLUMNS))


def share(
    study: Study,
    out: Path,
    filters: Filters | None = None,
    typed_sheet: Path | None = None,
    progress: Progress = silent,
) -> Written:
    """`out` is a new or empty folder. The filters' `include` may also name EXTRAS."""
    with new_folder(study, out) as folder:
        selection, extras = _select(study, filters or Filters())
        mask = Mask(extras, typed.read_sheet(typed_sheet) if typed_sheet else {})
        # The order of arrival could tell who is who.
        secrets.SystemRandom().shuffle(selection.runs)
        data = Reader(selection, progress).one_family(("answers", "questionnaires"))
        progress("Working out the results", 0)
        frames = {
            "choices": data.choices().rename(columns={"subject": "person"}),
            "attempts": comparisons.compared_attempts(data),
            "ratings": _shareable_ratings(data, mask),
        }
        schemas = {
            **TABLES,
            "choices": model_tables.choices_schema(data.sources),
            "attempts": model_tables.ATTEMPTS,
            "ratings": model_tables.RATINGS,
        }
        schemas = {name: mask.schema(name, table) for name, table in schemas.items()}
        reader = Reader(selection, progress)
        chunks = ((name, mask.rows(name, rows)) for name, rows in _chunks(reader, frames))
        psych_ds.write_tables(folder, schemas, chunks)
        _results(data, selection, frames).to_csv(folder / "results.csv", index=False)
        about = _about(data)
        title = study.settings.title or data.latest.build.book.title or "An ESBI study"
        readme = Template(resource("share", "README.md").read_text("utf-8")).substitute(
            release=version("esbi"), about=about, left_out=_left_out(extras, bool(typed_sheet))
        )
        files = {
            "dataset_description.json": psych_ds.description(title, about, schemas) + "\n",
            "protocol.json": json.dumps(_protocol(data, selection), ensure_ascii=False, indent=1),
            "README.md": readme,
        }
        for name, content in files.items():
            (folder / name).write_text(content, "utf-8")
        for script in ("refit.R", "refit.py"):
            shutil.copyfile(resource("share", script), folder / script)
    if mask.withheld:
        how = "To share what subjects typed, read it first: see `esbi typed --help`."
        selection.notice(
            f"Left out: {counted(len(mask.withheld), 'text')} that subjects typed"
            + (", which the sheet lacks or has empty." if typed_sheet else f". {how}")
        )
    order = data.protocol.order
    if order == "latin" or (order == "random" and not study.settings.questions.order_key):
        selection.notice(
            "In this study, a run's order of questions follows from its subject's ID. Keep your"
            " list of who had which ID private."
        )
    written = files_under(out)
    return Written(written, reader.tally.runs, selection.notices)


def _select(study: Study, filters: Filters) -> tuple[Selection, list[str]]:
    named = resolve("--include", filters.include, [*INCLUDABLE, *EXTRAS, "typed"])
    if "typed" in named:
        remedy = "Write it to a sheet with `esbi typed`, read that, and give it with --typed FILE."
        raise StudyError("What subjects typed is shared only after you have read it.", remedy)
    selection = select(study, replace(filters, include=[n for n in named if n not in EXTRAS]))
    if not selection.runs:
        raise StudyError("There are no runs to share.", " ".join(selection.notices))
    return selection, [name for name in named if name in EXTRAS]


def _chunks(reader: Reader, frames: dict[str, pd.DataFrame]) -> Iterator[Chunk]:
    yield from reader.run_chunks()
    yield from reader.build_chunks()
    for name, frame in frames.items():
        yield from ((name, part) for part in model_tables.in_parts(frame))


def _shareable_ratings(data: Pooled, mask: Mask) -> pd.DataFrame:
    """A number is typed, so its item is shared only if every response was passed as it is."""
    ratings = questionnaires.ratings(data)
    shared = mask.rows("questionnaires", {name: ratings[name] for name in ("kind", "response")})
    altered = ratings["response"] != list(shared["response"])
    return ratings[~ratings["item"].isin(ratings["item"][altered])]


def _results(data: Pooled, selection: Selection, frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    fit = model.fitted(data.choices(), data.sources)
    figures = {
        "sources": data.sources,
        "preference": fit["preference"],
        "model": fit,
        "conditions": comparisons.conditions(data),
        "questionnaires": questionnaires.questionnaires(data),
    }
    found = estimates(plain(figures))
    chosen = primary(found, selection.declared, data.protocol)
    rows = [
        {name: for_spreadsheet(each[name]) for name in _RESULTS}
        | {name: each.get(name) for name in _FIGURES}
        | {
            "primary": {each["first"], each["second"]}
            in list(declared_tests(chosen, each["outcome"]))
        }
        for each in found
        if "reason" not in each
        and (each["model"] in frames or each["outcome"] in set(frames["ratings"]["item"]))
    ]
    return pd.DataFrame(rows, columns=_RESULTS + _FIGURES)


def _about(data: Pooled) -> str:
    runs = data.tables["runs"]
    modes = ", ".join(counted(n, f"{mode} run") for mode, n in runs["mode"].value_counts().items())
    return (
        "Subjects answered questions by looking things up in a book. The tables hold each search,"
        f" click and page of {modes}."
    )


def _left_out(extras: Collection[str], typed_too: bool) -> str:
    return " ".join(
        [
            "Dates and times of day are included, at the experimenter's request."
            if "dates" in extras
            else "There are no dates or times of day; times count from the start of a run.",
            "The sentences that were opened and the reference answers are included, on request."
            if "book-text" in extras
            else "Of the book there are only the terms, and no reference answers.",
            "What subjects typed is here as the experimenter passed or edited it."
            if typed_too
            else "What subjects typed is left out, in searches, answers and questionnaires.",
        ]
    )


def _protocol(data: Pooled, selection: Selection) -> Figures:
    def met(each: VersionLookup) -> Figures:
        protocol = each.version.protocol
        return {
            "version": each.number,
            "protocol": protocol.model_dump() | {"messages": Messages(protocol.messages).all},
            "questions": [
                q.model_dump(include={"id", "question", "seconds"}) for q in each.version.questions
            ],
        }

    sources = describe_sources(selection.study, data.latest.build)
    return {
        "book": data.latest.build.book.title,
        "sources": [source.model_dump(exclude={"files"}) for source in sources],
        "plan": selection.declared.model_dump(),
        "plan_sha256": selection.plan and selection.plan.digest,
        "analysis": selection.study.settings.analysis.model_dump(),
        "versions": [met(each.lookup) for each in data.versions],
    }
