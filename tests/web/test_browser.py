"""Whole runs in a real Chromium."""

import random
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from itertools import pairwise
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from selenium.webdriver import ActionChains, Keys

from esbi.core.events import Action
from esbi.core.protocol import Item, Question
from esbi.run.roster import read_roster
from experiments.real_browser import Server, chromium
from experiments.real_window import RealWindow, virtual_display
from tests.illustrated import FULLTEXT, PRINTED, with_pictures, with_printed_index, with_sheets
from tests.tiny import QUESTIONS, TERMS, tiny_study

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium")

MANY_TERMS = TERMS + [
    (f"{letter}{number} cell", f"{letter}{number}", [], {"HS": "cell has"})
    for letter in "bdmt"
    for number in range(150)
]


@pytest.fixture(scope="module")
def one_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(one_browser):
    yield one_browser
    one_browser.driver.get("about:blank")
    problems = [line["message"] for line in one_browser.driver.get_log("browser")]
    assert [problem for problem in problems if "Failed to load resource" not in problem] == []


def served(folder, *arguments, **protocol):
    study = tiny_study(folder, *arguments, **protocol)
    # As a station's copy, which is never out of date.
    study.pack_file.write_text("key")
    return study


def events(study, *kinds):
    found = read_roster(study).runs[-1].stored.events()
    return [event for event in found if event.question and (not kinds or event.kind in kinds)]


def begin(browser, link):
    browser.driver.get(link)
    browser.press("I agree", "Start the practice", "Skip practice", "Yes, skip it", "Start")
    browser.sees("QUESTION 1")


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs Xvfb and xdotool")
def test_one_script_of_keys_gives_the_same_events_in_the_window_and_the_browser(browser, tmp_path):
    study = served(tmp_path, QUESTIONS[:1])
    script = [
        *"cell", "Return", "Down", "Down", "Down", "Return", "Right", "Down", "Return", "Right",
        "Escape", "ctrl+f", *"electrik", "Return", "Down", "Return", "ctrl+r", *"hi", "ctrl+Return",
        "2", "Return",
    ]  # fmt: skip

    def logged():
        skipped = Action.HEARTBEAT, Action.FOCUS
        found = [event for event in events(study) if event.kind not in skipped]
        return [(event.kind, event.stage, event.data | {"seconds": 0}) for event in found]

    with (
        virtual_display() as display,
        RealWindow(display, "run", study.folder, "--subject", "S1") as window,
    ):
        for text in ("I agree", "Start the practice", "Skip practice", "Yes, skip it", "Start"):
            window.press(text)
        window.sees("Question")
        for key in script:
            if key == "2":
                window.sees("How hard")
            window.keys(key)
        window.sees("Thank you")
    in_the_window = logged()

    names = {"Return": Keys.ENTER, "Down": Keys.DOWN, "Right": Keys.RIGHT, "Escape": Keys.ESCAPE}
    shown_after = iter(
        [
            "red cell",
            "2 sentences",
            "Page 1",
            "Page 2",
            "2 sentences",
            "Did you",
            "electric current",
            "How hard",
            "Thank you",
        ]
    )
    with Server(study.folder) as server:
        begin(browser, server.link)
        for at, key in enumerate(script):
            *control, name = key.split("+")
            browser.keys(*[Keys.CONTROL] * len(control), names.get(name, name))
            if name in ("Return", "Escape") or script[at : at + 2] == ["Right", "Escape"]:
                browser.sees(next(shown_after))
    assert logged() == in_the_window
    assert len(in_the_window) == 17


@pytest.fixture
def accessible(browser, request):
    axe = request.config.rootpath / "node_modules/axe-core/axe.min.js"
    if not axe.exists():
        pytest.skip("needs `npm install`")

    def check(text):
        browser.sees(text)
        browser.driver.execute_script(axe.read_text("utf-8"))
        found = browser.driver.execute_async_script("axe.run().then(arguments[0])")
        assert found["passes"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found["violations"]] == []

    return check


def test_every_screen_passes_an_accessibility_check_and_text_stays_text(
    browser, accessible, tmp_path
):
    markup = "<img src=x onerror=alert(1)>"
    items = [
        Item(id="a", text=markup, kind="choice", options=["Yes", markup]),
        Item(id="b", text="Skill?", options=["Low", "High"], required=True),
        Item(id="c", text="More?", kind="text"),
        Item(id="d", text="Age?", kind="number"),
        Item(id="e", text="Which?", kind="multiple", options=["Maps", "Lists"]),
    ]
    terms = [*TERMS, (f"{markup} cell", "cell", [], {"HS": "cell has"})]
    study = served(
        tmp_path, [Question(id="q", question=markup)], terms, before=items, consent=markup
    )

    def check(text):
        accessible(text)
        assert not browser.driver.execute_script("return document.images.length")

    with Server(study.folder) as server:
        browser.driver.get(server.link)
        check(markup)
        browser.press("I agree", "Continue")
        check("Please answer: Skill?")
        browser.press("4", "Continue")
        check("How it works")
        browser.press("Start the practice")
        browser.sees("STEP 1")
        browser.keys("electrik", Keys.ENTER)
        check("Did you mean")
        browser.press("Skip practice", "Yes, skip it", "Start", "Browse")
        browser.find("#terms .head", "cell whole group").click()
        check("All terms under")
        assert f"{markup} cell" in browser.text()
        browser.find("#contexts-0").click()
        check("Page 1")
        browser.press("Give up", "Yes, give up", "3\nModerate")
        check("How hard")
        browser.press("Continue")
        check("Thank you")


def test_the_other_interfaces_work_by_keyboard(browser, accessible, tmp_path):
    study = with_printed_index(tmp_path, conditions=PRINTED + FULLTEXT, design="within")
    with Server(study.folder) as server:
        begin(browser, server.link)
        browser.keys(Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER)
        accessible("Page 2")
        browser.find(".link", "5").click()
        browser.sees("Page 5")
        browser.press("Give up", "Yes, give up", "3\nModerate", "Continue")
        browser.press("Start the practice", "Skip practice", "Yes, skip it", "Start")
        browser.sees("PART 2")
        browser.keys("laws", Keys.ENTER, Keys.DOWN)
        accessible("1 passage")
        browser.keys(Keys.ENTER)
        browser.sees("Page 3")
    assert [event.data["text"] for event in events(study, Action.LOCATOR)] == ["2-3", "5"]


@pytest.mark.parametrize("make", [with_pictures, with_sheets])
def test_pictures_and_printed_pages_are_shown(browser, accessible, tmp_path, make):
    with Server(make(tmp_path).folder) as server:
        begin(browser, server.link)
        browser.keys("nerve", Keys.ENTER)
        browser.find("#terms-1").click()
        browser.find("#contexts-0").click()
        browser.wait(lambda: browser.find("#page img").get_property("naturalWidth"))
        accessible("Page 1")
        browser.keys("t" if make is with_sheets else Keys.RIGHT)
        browser.find("#page p" if make is with_sheets else "#page th")
        accessible("Page")


def test_a_run_outlasts_double_clicks_reloads_a_second_tab_and_a_killed_server(browser, tmp_path):
    study, driver = served(tmp_path), browser.driver
    with Server(study.folder) as server:
        begin(browser, server.link)
        ActionChains(driver).click(browser.find("button", "Give up")).pause(0.15).click().perform()
        browser.find("#answer").send_keys("one")
        driver.refresh()
        browser.find("#answer").send_keys(" two")
        first = driver.current_window_handle
        driver.switch_to.new_window()
        driver.get(server.link)
        browser.sees("QUESTION 1")
        driver.close()
        driver.switch_to.window(first)
        browser.press("Go on here instead")
        browser.find("#answer")
        server.kill()
        browser.find("#answer").send_keys(" three")
        browser.sees("The connection is lost")
        assert "nerve cell" not in browser.text()
        server.start()
        browser.press("Submit answer")
        browser.sees("How hard")
    assert [event.data["text"] for event in events(study, Action.ANSWER)] == ["one two three"]
    assert len(events(study, Action.DRAFT)) == len("one two three")
    assert True in [event.data["hidden"] for event in events(study, Action.HIDDEN)]


@contextmanager
def delayed(port):
    """A way to the server on which each packet takes up to 300 ms."""
    rng = random.Random(0)

    def carry(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                time.sleep(rng.uniform(0, 0.3))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server:
                threading.Thread(target=carry, args=(server, self.request), daemon=True).start()
                carry(self.request, server)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()


# Written apart from the page's own code: the rows whose middles are in the box, as they change.
WATCH = """
window.seen = [];
const box = document.getElementById("terms");
new MutationObserver(() => {
  const now = performance.now(), { top, bottom } = box.getBoundingClientRect();
  const ranks = [...box.querySelectorAll("[role=option]")].filter((row) => {
    const { y, height } = row.getBoundingClientRect();
    return top <= y + height / 2 && y + height / 2 <= bottom;
  }).map((row) => row.getAttribute("aria-posinset") - 1);
  const edges = [ranks[0], ranks.at(-1)];
  if (ranks.length && String(seen.at(-1)?.[1]) !== String(edges)) seen.push([now / 1000, edges]);
}).observe(box, { subtree: true, attributes: true, childList: true });
"""


def test_exposures_are_the_browsers_own_on_a_slow_network(browser, tmp_path):
    study = served(tmp_path, QUESTIONS, MANY_TERMS)
    with Server(study.folder) as server, delayed(server.port) as port:
        begin(browser, server.link.replace(str(server.port), str(port), 1))
        browser.driver.execute_script(WATCH)
        browser.press("Browse")
        browser.find("#terms-0")
        for key in [Keys.PAGE_DOWN] * 4 + ["m", Keys.PAGE_UP, Keys.END, "d", Keys.HOME]:
            browser.keys(key)
            time.sleep(0.35)
        browser.press("Give up", "Yes, give up")
        browser.sees("How hard")
        seen = browser.driver.execute_script("return seen")
    logged = events(study, Action.ROWS_SHOWN)
    assert [[event.data["first"], event.data["last"]] for event in logged] == [
        edges for _, edges in seen
    ]
    assert len(seen) > 5
    errors = [
        abs((b.t - a.t) - (d[0] - c[0]))
        for (a, b), (c, d) in zip(pairwise(logged), pairwise(seen), strict=True)
    ]
    assert max(errors) < 0.02


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_behind_nginx_under_a_sub_path(browser, tmp_path, request):
    study = served(tmp_path / "study")
    manual = (request.config.rootpath / "docs/browser.md").read_text("utf-8")
    location = manual[manual.index("location /study/") :].partition("}")[0] + "}"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Server(study.folder) as server:
        location = location.replace("8750", str(server.port))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{"
            + "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
            try:
                browser.wait((tmp_path / "pid").exists)
                begin(browser, f"http://127.0.0.1:{port}/study/{server.link.split('/')[3]}")
                browser.keys("cell", Keys.ENTER)
                browser.sees("red cell")
            finally:
                nginx.terminate()
    assert len(events(study, Action.SEARCH)) == 1
