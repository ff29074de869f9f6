from collections import Counter

import pytest

from esbi.core.errors import StudyError
from esbi.core.events import Action, FrontEnd
from esbi.core.protocol import Condition, Item
from esbi.run.orders import give_order
from esbi.study.decisions import Verdict, decide
from esbi.study.web_settings import Endings
from esbi.workflows.withdraw import withdraw

PROLIFIC = {
    "id_parameter": "PROLIFIC_PID",
    "endings": {
        "finished": "https://platform.example/done?code={id}",
        "declined": "NO1",
        "stopped": "STOP1",
        "screened_out": "OUT1",
    },
}
CONDITIONS = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS"])]


def files_of(study):
    return {path: path.read_bytes() for path in study.folder.rglob("*") if path.is_file()}


def way_back(page):
    return [note.get("link") or note["text"] for note in page.view["card"]["notes"]][-1]


def test_nothing_is_stored_before_consent(site):
    site = site(PROLIFIC)
    site.wait(0)
    before = files_of(site.study)
    page = site.page("PROLIFIC_PID=5f3a").press("decline")
    site.wait(1)
    assert (page.title, way_back(page)) == ("You are not taking part", "NO1")
    assert files_of(site.study) == before


def test_each_ending_has_its_own_way_back_and_none_is_sent_early(site):
    adult = Item(id="adult", text="18?", kind="choice", options=["Yes", "No"], admit=["Yes"])
    site = site(PROLIFIC, before=[adult])
    young, leaver, stayer = (
        site.page(f"prolific_pid={id}").press("agree") for id in ("1", "2", "a%26b")
    )
    assert way_back(young.press("hand_in", adult="No")) == "OUT1"
    assert way_back(leaver.press("stop", "really_stop")) == "STOP1"
    stayer.press("hand_in", adult="Yes").at_first_question().finish()
    assert (
        way_back(stayer)
        == way_back(stayer.reloaded())
        == "https://platform.example/done?code=a%26b"
    )
    assert not [reply for reply in stayer.received[:-1] if "platform.example" in reply]
    assert "OUT1" not in "".join(stayer.received)


def test_an_address_is_a_web_address():
    with pytest.raises(ValueError, match="https://"):
        Endings(finished="javascript://alert(1)")
    assert Endings(finished=1234).of("finished", "") == "1234"


def test_the_platforms_id_is_kept_apart_from_the_log(site):
    site = site(PROLIFIC)
    site.page("PROLIFIC_PID=5f3a9c&STUDY_ID=77").at_first_question()
    (run,) = site.runs()
    holders = [path for path, data in files_of(site.study).items() if b"5f3a9c" in data]
    assert holders == [site.reception.files.folder / f"{run.record.id}.json"]
    assert run.record.front_end is FrontEnd.BROWSER


@pytest.mark.parametrize(
    "query", ["", "PROLIFIC_PID=", "PROLIFIC_PID={{%PROLIFIC_PID%}}", "other=1"]
)
def test_a_link_without_its_id_admits_nobody(site, query):
    site = site(PROLIFIC)
    assert site.page(query).press("agree").title == "This link is incomplete"
    assert site.runs() == []


def test_knowing_an_id_does_not_open_its_run_until_it_is_released(site):
    site = site(PROLIFIC)
    owner = site.page("PROLIFIC_PID=abc").at_first_question().do("write", text="mine")
    other = site.page("PROLIFIC_PID=ABC").press("agree")
    assert other.title == "You have already begun this study"
    assert owner.exchange().view["question"]
    assert "next browser" in give_order(site.study, site.runs()[0], "release")
    site.wait(1)
    assert other.reloaded().view["question"]["draft"] == "mine"
    assert owner.exchange().title == "You have already begun this study"
    assert len(site.runs()) == 1


def test_a_personal_link_has_one_run_in_any_browser(site):
    site = site(PROLIFIC)
    keys = site.reception.files.make_links(2)
    site.wait(1)
    site.page(key=keys["L002"]).at_first_question()
    assert site.page(key=keys["L002"]).view["question"]
    assert site.page(key=keys["L001"]).title == "Your consent"
    assert [each.platform_id for each in site.reception.files.visitors().values()] == ["L002"]
    assert site.request(f"/{keys['pilot']}/")[0] == site.request("/guess/")[0] == 404


def test_cells_are_filled_evenly_and_drop_outs_places_are_refilled(site):
    site = site(conditions=CONDITIONS, order="latin")

    def cells():
        blocks = [run.record.blocks[0] for run in site.runs() if not run.ended_by]
        return Counter((block.condition, *block.questions) for block in blocks)

    pages = [site.page().press("agree") for _ in range(12)]
    assert (full := cells()) == dict.fromkeys(full, 1) and len(full) == 12
    for page in pages[2:9:3]:
        page.press("stop", "really_stop")
    site.restart()
    for _ in range(3):
        site.page().press("agree")
    assert cells() == full


def test_a_study_takes_as_many_as_it_wants_and_can_be_closed(site):
    site = site({"subjects": 2})
    first, second, third = (site.page() for _ in range(3))
    first.at_first_question().finish()
    second.at_first_question()
    assert third.press("agree").title == "The study is not taking anyone else"
    decide(site.study, site.runs()[0].record.id, Verdict.EXCLUDE, "Gave everything up")
    assert third.exchange().title == "Your consent"
    site.reception.files.closed = True
    site.wait(1)
    assert third.exchange().title == "The study is not taking anyone else"
    assert second.finish().title == "Thank you"


def test_a_run_in_which_nothing_happens_is_abandoned_but_not_while_the_server_is_down(site):
    site = site({"subjects": 1, "endings": {"stopped": "STOP1"}})
    page = site.page().at_first_question().do("write", text="so far")
    site.clock.now += 9999
    site.restart()
    site.wait(29 * 60)
    assert site.page().title == "The study is not taking anyone else"
    site.wait(61)
    assert site.page().title == "Your consent"
    assert [event.data for event in site.logged(Action.END)] == [{"by": "absence"}]
    assert site.logged(Action.ANSWER)[0].data["text"] == "so far"
    site.wait(500)
    assert way_back(page.reloaded()) == "STOP1"


def test_the_experimenter_sees_who_is_where_and_can_give_time_or_end_a_run(site):
    site = site(minutes=10)
    page, files = site.page().at_first_question(), site.reception.files
    (run,) = site.runs()
    with pytest.raises(StudyError, match="came with no id"):
        give_order(site.study, run, "release")
    give_order(site.study, run, "extra_time", 120)
    site.wait(0)
    assert page.time_left == 720
    assert files.whereabouts() is None
    with files.serving():
        assert files.whereabouts()[run.record.subject].startswith("question 1 of 3")
    give_order(site.study, run, "end")
    site.wait(1)
    assert page.exchange().title == "Thank you"
    assert list(files.orders()) == []


def test_a_withdrawn_subject_is_erased_and_logged_no_more(site):
    site = site(PROLIFIC)
    page = site.page("PROLIFIC_PID=5f3a9c").at_first_question()
    assert withdraw(site.study, [site.runs()[0].record.id]) == []
    assert page.do("write", text="private words").title == "This run has ended"
    site.wait(1)
    stored = b"".join(files_of(site.study).values())
    assert b"5f3a9c" not in stored and b"private words" not in stored


def test_a_small_screen_is_told_so_before_consent(site):
    page = site().page().exchange(size=[390, 800])
    assert page.title == "This window is too small"
    assert (
        page.exchange(size=[1200, 700]).press("agree").exchange(size=[390, 800]).title
        == "How it works"
    )
