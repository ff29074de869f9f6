import io
import re
import socket
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from esbi.core.protocol import Condition, Question
from esbi.web import limits
from experiments.real_browser import ScriptedPage, Server
from tests.illustrated import with_pictures, with_sheets
from tests.tiny import PAGES, tiny_study


def test_nothing_that_is_sent_is_forbidden(site):
    questions = [
        Question(id=f"id{n}", question=f"Asked {n}?", answer="KEY", pages="4") for n in range(3)
    ]
    hidden = [Condition(name="Hidden", sources=["HUM", "TT"])]
    site = site(questions=questions, conditions=hidden, neighbour_pages=1)
    page = site.page().at_first_question().do("browse").do("search", text="nerve")
    page.exchange(rows={"on": page.view["terms"]["id"], "first": 0, "end": 99999})
    page.do("choose", number=1).do("open", number=0)
    page.exchange(contexts={"on": page.view["contexts"]["id"], "first": 0, "end": 99999})
    for step in (1, 1, 1, 3):
        page.do("turn", number=step)
    files = ["", "page.css", "page.js", "cards.js", "workspace.js", "lists.js"]
    sent = "".join(page.received) + "".join(
        site.request(page.link.path + name)[1].decode() for name in files
    )
    assert not re.search(r"\b(HUM|HS|TT|KEY|Hidden|id\d|Asked [12])\b", sent)
    assert "political participation" not in sent, "It is a term of another condition."
    assert [text[-15:] in sent for text in PAGES] == [True, True, False, False, False]
    page.finish()
    assert not re.search(r"\b(HUM|HS|TT|KEY|Hidden)\b", "".join(page.received))


@pytest.mark.parametrize("name", ["../study.toml", "view.d.ts", "logs", "..%2f", "exchange"])
def test_only_the_pages_own_files_are_served(site, name):
    site = site()
    status, _, headers = site.request(f"/{site.reception.key}/{name}")
    assert status == 404
    assert b"default-src 'none'" in headers[b"content-security-policy"]


def test_a_link_that_has_lost_its_slash_still_leads_in(site):
    site = site()
    status, _, headers = site.request(f"/{(key := site.reception.key)}", query="id=7")
    assert (status, headers[b"location"].decode()) == (302, f"./{key}/?id=7")


def test_any_message_is_answered_or_refused(site):
    page = site().page().at_first_question()
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
    values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2), max_leaves=3)
    keys = "secret tab query sent have drawn size actions rows contexts".split()

    @given(
        st.dictionaries(st.sampled_from(keys), values, max_size=2),
        st.sampled_from(["do", "number", "top", "text", "values"]),
        values,
    )
    def check(fields, key, value):
        action = {"number": page.number + 1, "at": 0, "action": {"do": "resize", key: value}}
        for extras in (fields, {"actions": [action]}):
            page.site.clock.now += 1
            assert page.post(page.message(**extras))[0] in (200, 400)

    check()
    assert page.post(b"[" * 100_000)[0] == 400
    assert page.post(b" " * (limits.MESSAGE_BYTES + 1))[0] == 413
    assert page.reloaded().view["question"]


def test_one_browsers_flood_is_refused_and_costs_others_nothing(site):
    site = site()
    flooder, other = site.page().at_first_question(), site.page().at_first_question()
    for number in range(limits.ACTIONS_A_MESSAGE):
        flooder.add("write", text=str(number))
    statuses = [flooder.post(flooder.message())[0] for _ in range(8)]
    assert statuses[0] == 200 and statuses[-1] == 429
    assert other.do("write", text="fine").view["question"]["draft"] == "fine"
    site.clock.now += 10
    assert flooder.post(flooder.message())[0] == 200


def test_new_runs_wait_when_there_are_too_many_at_once(site, monkeypatch):
    monkeypatch.setattr(limits, "NEW_RUNS", (1, 0.01))
    site = site()
    site.page().press("agree")
    page = site.page()
    assert page.title == "The study cannot take you just now"
    site.clock.now += 100
    assert page.exchange().press("agree").title == "How it works"


def test_a_run_that_never_ends_is_ended(site, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_A_RUN", 30)
    page = site().page().at_first_question()
    for number in range(30):
        page.add("write", text=str(number))
    assert page.exchange().title == "Thank you"


@pytest.fixture
def built(tmp_path, monkeypatch):
    """As a station's copy, which is never out of date."""
    study = tiny_study(tmp_path)
    study.pack_file.write_text("key")
    return study


def test_the_command_listens_on_loopback_and_serves_a_study_once(built, esbi):
    with Server(built.folder, "--pilot") as server:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/k[0-9a-f]{24}/", server.link)
        assert ScriptedPage(server.link).exchange().view["screen"] == "consent"
        assert "already being served" in esbi("serve", built.folder, fails=True).stderr
        assert server.link.split("/")[3] not in esbi("links", built.folder).stdout


def test_connections_past_the_limit_are_refused_and_others_go_on(built):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * limits.CONNECTIONS), hard))
    with Server(built.folder) as server, ExitStack() as stack:
        body = ScriptedPage(server.link).message()
        path = server.link.removeprefix(f"http://127.0.0.1:{server.port}")
        headers = f"Host: 127.0.0.1\r\nContent-Length: {len(body)}"
        request = f"POST {path}exchange HTTP/1.1\r\n{headers}\r\n\r\n".encode()
        first, *_, last = (
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 10))
            for _ in range(limits.CONNECTIONS + 1)
        )
        assert last.recv(1) == b""
        first.sendall(request + body)
        assert first.recv(15) == b"HTTP/1.1 200 OK"


def test_a_head_past_the_limit_is_cut_off_and_a_long_message_is_not(built):
    with Server(built.folder) as server:
        connection = socket.create_connection(("127.0.0.1", server.port), 10)
        with connection, pytest.raises(ConnectionError):
            connection.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: ")
            for _ in range(300):
                connection.sendall(b"a" * limits.HEAD_BYTES)
        page = ScriptedPage(server.link)
        assert page.post(page.message().ljust(limits.MESSAGE_BYTES))[0] == 200


def test_a_browser_gets_the_pictures_of_its_open_page_and_no_others(site):
    site = site(make=with_pictures)
    page = site.page().at_first_question().do("search", text="nerve")
    page.do("choose", number=1).do("open", number=0)
    folder = f"{page.link.path}{page.view['pictures']}{page.view['page']['id']}/"
    assert (
        site.request(f"{folder}a1.png")[1] == (site.study.pictures_folder / "a1.png").read_bytes()
    )
    stranger = folder.replace(page.view["pictures"], site.page().view["pictures"])
    assert site.request(f"{folder}b2.png")[0] == site.request(f"{stranger}a1.png")[0] == 404
    page.do("back")
    assert site.request(f"{folder}a1.png")[0] == 404


def test_a_browser_gets_a_sheet_as_a_picture_and_never_the_pdf(site):
    site = site(make=with_sheets)
    page = site.page().at_first_question().do("search", text="nerve")
    page.do("choose", number=1).do("open", number=0)
    folder = f"{page.link.path}{page.view['pictures']}{page.view['page']['id']}/"
    image = Image.open(io.BytesIO(site.request(f"{folder}sheet0", query="width=99999")[1]))
    assert (image.format, image.width) == ("PNG", 3200)
    assert site.request(f"{folder}c3.pdf")[0] == site.request(f"{folder}sheet1")[0] == 404
