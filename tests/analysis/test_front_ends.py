import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from esbi.cli.main import app
from esbi.core.errors import EsbiError
from esbi.core.events import Action
from esbi.study.visitors import Visitor, VisitorFiles
from tests.analysis.driving import answering, command, report, subject
from tests.stations import subjects


def test_runs_are_flagged_and_still_count(tiny):
    with subject(tiny, "away") as s:
        s.run.note(Action.FOCUS, focused=False)
        s.run.note(Action.HIDDEN, hidden=True)
        s.wait(30)
        s.run.note(Action.HIDDEN, hidden=False)
        s.wait(2)
        s.run.note(Action.FOCUS, focused=True)
        s.wait(50)
        s.answer("x")
    for name, text in (
        ("quoting", "nerve cell carries signals"),
        ("helped", "Certainly! Impulses."),
    ):
        with subject(tiny, name) as s:
            s.run.note(Action.WINDOW, width=1280, height=700)
            s.search("nerve")
            s.click("nerve cell")
            s.run.open_context(0)
            s.run.note(Action.PASTE, characters=len(text))
            s.answer(text)
    with subject(tiny, "cramped") as s:
        s.run.note(Action.WINDOW, width=820, height=700)
    figures, text = report(tiny)
    flagged = {each["subject"]: each for each in figures["flagged"]}
    assert (set(flagged), figures["runs"]) == ({"away", "helped", "cramped"}, 4)
    assert (flagged["away"]["absences"], flagged["away"]["absent_seconds"]) == (1, 32)
    assert "1 (20 characters)" in text and "820 × 700" in text


def test_front_ends_are_compared_when_both_were_used(tiny):
    for number in range(6):
        with subject(tiny, f"S{number}") as s:
            for turn in range(3):
                s.wait(10 + 20 * (number % 2) + (number + turn) % 3)
                s.answer("x")
    assert report(tiny)[0]["front_ends"] is None
    with closing(sqlite3.connect(tiny.logs_folder / "lab.sqlite")) as log, log:
        log.execute("UPDATE runs SET front_end = 'browser' WHERE subject IN ('S1', 'S3', 'S5')")
    figures, text = report(tiny)
    (test,) = figures["front_ends"]["conditions"][""]["tests"]
    assert (
        test["seconds"]["estimate"] == pytest.approx(-20) and "“window” against “browser”" in text
    )


def test_a_platform_id_is_listed_and_found_but_never_analysed(tiny):
    run = answering(tiny, "W1", "x")
    with subject(tiny, "W2") as s:
        s.run.end("subject")
    (files := VisitorFiles(tiny)).keep(Visitor(run, "5f0aProlific", ""))
    listed = json.loads(CliRunner().invoke(app, ["runs", str(tiny.folder), "--json"]).stdout)
    assert sorted((row["platform_id"], row["state"]) for row in listed) == [
        ("", "stopped"),
        ("5f0aProlific", "unfinished"),
    ]
    assert "Prolific" not in json.dumps(report(tiny))
    command("runs", tiny.folder, "5F0APROLIFIC", "--extra-minutes", "2")
    assert [order[1:] for order in files.orders()] == [(run, "extra_time", 120)]
    with pytest.raises(EsbiError, match="one change"):
        command("runs", tiny.folder, "W1", "--end", "--release")
    command("withdraw", tiny.folder, "5f0aprolific", "--yes")
    assert (subjects(tiny), files.visitors(), list(files.orders())) == (["W2"], {}, [])
