import csv
import io
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.analysis import export as exporting
from esbi.analysis import sinks
from esbi.analysis.dictionary import TABLES, Column, TableSchema
from esbi.analysis.export import FORMATS, export
from esbi.analysis.line_formats import CsvLines, JsonLines
from esbi.analysis.report import write_report
from esbi.core.errors import Cancelled, EsbiError
from esbi.core.events import Mode
from esbi.core.tables import from_spreadsheet
from tests.analysis.driving import answering, command, rows, subject, tables

AWKWARD = '=cmd|"/c calc"!A1, <script>\nAmpère },\n{ $x$'


@pytest.fixture
def study(tiny):
    for name in ("007", "S2"):
        with subject(tiny, name) as s:
            s.search(f"+{name}")
            s.search("cell" if name == "S2" else "law")
            s.wait(1)
            s.run.click(1)
            s.run.open_context(0)
            s.answer(AWKWARD)
    return tiny


def read_back(folder, format, name):
    if format == "csv":
        table = pd.read_csv(
            folder / f"{name}.csv", dtype={"subject": str, "page": str, "pages": str}
        )
        return table.map(lambda cell: from_spreadsheet(cell) if isinstance(cell, str) else cell)
    if format == "jsonl":
        lines = (folder / f"{name}.jsonl").read_text("utf-8").splitlines()
        return pd.DataFrame(map(json.loads, lines), columns=TABLES[name].names)
    if format == "xlsx":
        return pd.read_excel(folder / "tables.xlsx", name, dtype=object)
    with closing(sqlite3.connect(folder / "tables.sqlite")) as db:
        return pd.read_sql(f"SELECT * FROM {name}", db)


def names(folder):
    return {path.name for path in folder.iterdir()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_holds_the_same_tables(study, tmp_path, format):
    assert export(study, tmp_path / "out", format).runs == 2
    for name, table in tables(study).items():
        written = read_back(tmp_path / "out", format, name)
        assert list(written) == list(table)
        assert rows(written.replace("", None), *table) == rows(table.replace("", None), *table)
    events = read_back(tmp_path / "out", format, "events")
    assert json.loads(events.query("kind == 'answer'")["data"].iloc[0])["text"] == AWKWARD


def test_formulas_stay_text(study, tmp_path):
    export(study, tmp_path, "csv")
    export(study, tmp_path, "xlsx")
    text = "".join(path.read_text("utf-8") for path in tmp_path.glob("*.csv"))
    assert text.startswith("\ufeff")
    cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {f"'{AWKWARD}", "'+007"} <= cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
    workbook = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    kinds = {c.data_type for row in workbook["answers"].rows for c in row if c.value == AWKWARD}
    assert kinds == {"s"}


@given(st.lists(st.tuples(st.text(st.characters(codec="utf-8")), st.none() | st.floats(0, 1e9))))
def test_lines_read_back_with_the_standard_library(cells):
    table = TableSchema("", [Column("text", "text", False, ""), Column("x", "number", True, "")])
    columns = {"text": [text for text, _ in cells], "x": [x for _, x in cells]}
    parsed = csv.reader(io.StringIO(CsvLines(table).of(columns), newline=""))
    assert [(from_spreadsheet(text), float(x) if x else None) for text, x in parsed] == cells
    lines = JsonLines(table).of(columns).splitlines()
    assert [tuple(json.loads(line).values()) for line in lines] == cells


def test_a_long_table_goes_on_in_further_sheets(study, tmp_path, monkeypatch):
    monkeypatch.setattr(sinks, "SHEET_ROWS", 5)
    export(study, tmp_path, "xlsx")
    sheets = pd.read_excel(tmp_path / "tables.xlsx", ["terms", "terms 2", "terms 3"]).values()
    assert [list(sheet["term"]) for sheet in sheets] == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9], [10]]


@pytest.mark.parametrize("format", ["csv", "sqlite"])
def test_two_processes_write_what_one_does(study, tmp_path, monkeypatch, format):
    monkeypatch.setattr(exporting, "MANY_EVENTS", 0)
    export(study, tmp_path / "one", format)
    assert export(study, tmp_path / "two", format, two_processes=True).runs == 2
    for name in TABLES:
        assert read_back(tmp_path / "one", format, name).equals(
            read_back(tmp_path / "two", format, name)
        )


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_export_stays_until_the_new_one_is_whole(study, tmp_path, format):
    def cancel(stage, done):
        if done > 0.5:
            raise Cancelled

    out = tmp_path / "out"
    export(study, out, format)
    before = contents(out)
    answering(study, "S3", "new")
    with pytest.raises(Cancelled):
        export(study, out, format, progress=cancel)
    assert contents(out) == before
    export(study, out, format)
    assert contents(out).keys() == before.keys()
    assert len(read_back(out, format, "runs")) == 3


@pytest.mark.parametrize(("format", "links"), [("csv", True), ("jsonl", False)])
def test_a_kill_at_any_rename_leaves_a_whole_export(study, tmp_path, monkeypatch, format, links):
    def tables_in(folder):
        return {path.name: path.read_bytes() for path in folder.glob(f"*.{format}")}

    def photographing(rename):
        def cut(*paths):
            left.append(shutil.copytree(out, tmp_path / f"killed {len(left)}"))
            rename(*paths)

        return cut

    out, left = tmp_path / "out", []
    export(study, out, format)
    (out / "notes.txt").write_text("mine")
    old = tables_in(out)
    answering(study, "S3", "new")
    with monkeypatch.context() as patch:
        patch.chdir(out)
        patch.setattr(Path, "replace", photographing(Path.replace))
        if not links:
            patch.setattr(os, "link", Mock(side_effect=PermissionError))
        export(study, Path(), format)
        assert Path("notes.txt").exists()
    new = tables_in(out)
    assert old != new and len(left) > 2 * len(new) and len(names(out)) == len(new) + 1
    for folder in left:
        found = tables_in(folder)
        assert found.items() <= old.items() or found.items() <= new.items()
        assert found in (old, new) or [*map(tables_in, folder.glob("whole-export-*"))] == [new]
        assert (folder / "notes.txt").read_text() == "mine"
    for folder in left[::6]:
        export(study, folder, format)
        assert tables_in(folder) == new and names(folder) == names(out)


def test_a_file_put_beside_a_recovered_export_is_kept(study, tmp_path):
    export(study, whole := tmp_path / "out" / "whole-export-0123abcd")
    (whole / "notes.txt").write_text("mine")
    export(study, tmp_path / "out")
    assert names(whole) == {"notes.txt"}


def test_nothing_of_a_study_or_a_user_is_overwritten(study, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "terms.csv").write_text("my list")
    (study.folder / "dictionary.csv").write_text("")
    book = study.settings.book.model_copy(update={"file": "book.html"})
    study = study.saved_with(study.settings.model_copy(update={"book": book}))
    before = contents(tmp_path)
    for write, *arguments in [
        (export, study.folder),
        (export, study.logs_folder, "sqlite"),
        (export, study.records_folder / "grades"),
        (export, tmp_path / "mine"),
        (export, tmp_path / "mine" / "terms.csv"),
        (export, tmp_path / "out", "pdf"),
        (write_report, study.folder / "build" / ".." / "book.html"),
        (write_report, study.logs_folder / "lab.sqlite"),
        (write_report, tmp_path / "mine"),
        (write_report, tmp_path / "mine" / "terms.csv"),
    ]:
        with pytest.raises(EsbiError):
            write(study, *arguments)
    assert contents(tmp_path) == before
    assert export(study, study.folder / "results").runs == 2


def test_the_command_names_what_it_left_out(tiny, tmp_path):
    answering(tiny, "SIM1", "x", mode=Mode.SIMULATED)
    (tiny.logs_folder / "junk.sqlite").write_bytes(b"junk" * 100)
    told = command("export", tiny.folder, "--out", tmp_path / "out")
    assert "junk.sqlite" in told
    assert "--include simulated" in told
    assert pd.read_csv(tmp_path / "out" / "answers.csv").empty
    described = pd.read_csv(tmp_path / "out" / "dictionary.csv")
    assert set(described["table"]) == set(TABLES)
    assert described["meaning"].notna().all()
