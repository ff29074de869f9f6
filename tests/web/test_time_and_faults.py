import random
import sqlite3
from contextlib import closing

import pytest

from esbi.core.events import Action
from esbi.log import database
from esbi.study.folder import Study
from esbi.study.visitors import Visitor


def test_durations_are_the_browsers_whatever_the_network_does(site):
    site, rng = site(), random.Random(0)
    page = site.page().at_first_question().do("browse")
    times = []
    for first in range(8):
        site.clock.now += rng.uniform(0.05, 1)
        times.append(page.now())
        page.add("see_rows", top=first, bottom=first + 5)
        message = page.message()
        site.clock.now += rng.uniform(0, 0.6)
        page.take(page.post(message)[1])
    logged = [event.t for event in site.logged(Action.ROWS_SHOWN)]
    assert [t - logged[0] for t in logged] == pytest.approx([t - times[0] for t in times])


def test_a_questions_time_starts_when_it_is_drawn(site):
    site = site(minutes=1)
    page = site.page().at_first_question()
    site.clock.now += 0.8
    assert page.exchange(drawn=1000 * page.now()).time_left == 60
    site.clock.now += 2
    assert page.exchange(drawn=1000 * page.now()).time_left == 58


@pytest.mark.parametrize("restarts", [False, True])
def test_a_repeated_action_counts_once(site, restarts):
    site = site()
    page = site.page().at_first_question()
    page.add("search", text="cell")
    page.add("search", text="law")
    page.post(page.message())
    if restarts:
        site.restart()
    page.exchange()
    assert [event.data["text"] for event in site.logged(Action.SEARCH)] == ["cell", "law"]
    assert page.reply["rows"]["rows"][0]["text"] == "law"


def test_a_late_click_never_lands_on_a_newer_list(site):
    site = site()
    page = site.page().at_first_question().do("search", text="cell")
    page.add("search", text="law")
    page.add("choose", number=1)
    page.exchange()
    assert site.logged(Action.CLICK) == []


def test_a_reload_or_a_restart_keeps_the_draft_and_the_time(site):
    site = site(minutes=1)
    page = site.page().at_first_question().do("write", text="so far")
    site.clock.now += 4
    page = page.reloaded()
    assert (page.view["question"]["draft"], page.time_left) == ("so far", 55)
    site.clock.now += 600
    site.restart()
    assert (page.time_left, page.view["question"]["draft"]) == (55, "so far")


def test_a_second_tab_takes_over_and_the_first_says_so(site):
    site = site()
    first = site.page().at_first_question()
    second = first.reloaded()
    assert first.do("write", text="from the first").title == "The study is open somewhere else"
    assert first.view["question"] is None
    assert second.exchange().view["question"]["draft"] == ""


@pytest.mark.parametrize("browser_clock_sleeps", [False, True])
def test_a_silence_counts_up_to_its_limit(site, browser_clock_sleeps):
    site = site(minutes=10)
    page = site.page().at_first_question()
    for silence in (61, 1000):
        site.clock.now += silence
        page.origin += silence * browser_clock_sleeps
        page.exchange()
    assert page.time_left == 600 - 61 - 90
    assert [round(event.data["monotonic_seconds"]) for event in site.logged(Action.GAP)] == [1000]


def test_a_browser_cannot_beat_a_deadline_by_its_clock(site):
    site = site(question_seconds=30)
    page = site.page().at_first_question()
    page.add("write", text="backdated")
    page.add("press", text="submit")
    site.clock.now += 40
    page.exchange()
    assert [event.data for event in site.logged(Action.ANSWER)] == [
        {"text": "", "outcome": "timed_out", "seconds": 30}
    ]


def test_a_browsers_clock_that_stands_still_buys_no_time(site):
    site = site(question_seconds=30)
    page = site.page().at_first_question()
    stopped = page.now()
    page.now = lambda: stopped
    for _ in range(34):
        site.clock.now += 1
        page.exchange()
    assert page.title.startswith("How hard")


def test_a_log_that_cannot_be_written_halts_the_run_and_withholds_its_code(site, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    site = site({"endings": {"stopped": "STOP1"}}, minutes=1)
    page, other = site.page().at_first_question().press("stop"), site.page().at_first_question()
    with closing(sqlite3.connect(site.runs()[0].file)) as locker:
        locker.execute("BEGIN EXCLUSIVE")
        assert other.do("write", text="kept").title == "Please wait"
        page.press("really_stop")
        for _ in range(3):
            site.clock.now += 20
            assert page.exchange().title == other.exchange().title == "Please wait"
    assert "STOP1" not in "".join(page.received)
    assert str(site.study.folder) not in "".join(page.received)
    assert page.exchange().view["card"]["notes"][-1]["text"] == "STOP1"
    assert other.time_left == 59
    assert [event.data["text"] for event in site.logged(Action.DRAFT)] == ["kept"]


def test_a_full_disk_halts_every_run_until_there_is_room(site):
    site = site()
    page = site.page().at_first_question()
    site.reception.admission.log._db.execute("PRAGMA max_page_count = 1")
    assert page.do("write", text="long " * 1000).title == "Please wait"
    assert page.exchange().view["question"]["draft"] == "long " * 1000
    assert len(site.logged(Action.DRAFT)) == 1


def test_runs_go_on_after_the_study_is_moved(site, tmp_path_factory):
    site = site()
    pages = [site.page().at_first_question().do("write", text=text) for text in "ab"]
    site.reception.admission.close()
    site.study = Study.open(site.study.folder.rename(tmp_path_factory.mktemp("moved") / "study"))
    site.restart()
    assert [page.reloaded().view["question"]["draft"] for page in pages] == ["a", "b"]


def test_a_consent_that_was_never_stored_leaves_no_second_record_of_the_id(site):
    site = site({"id_parameter": "id"})
    site.reception.files.keep(Visitor("r0123456789ab", "abc", "a browser"))
    site.restart()
    site.page("id=abc").press("agree")
    assert list(site.reception.files.visitors()) == [site.runs()[0].record.id]
