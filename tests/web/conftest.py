"""The server in this process, on a clock that the test moves."""

import asyncio
from functools import partial
from types import SimpleNamespace

import pytest

from esbi.core.events import Mode
from esbi.run import browser_visit
from esbi.run.browser_time import BrowserTime
from esbi.run.roster import read_roster
from esbi.study.web_settings import WebSettings
from esbi.web import limits, reception
from esbi.web.app import make_app
from experiments.real_browser import ScriptedPage
from tests.tiny import tiny_study


class Site:
    def __init__(self, study, clock):
        self.study, self.clock = study, clock
        self.reception = None
        self.restart()

    def restart(self):
        if self.reception:
            self.reception.admission.close()
        self.reception = reception.Reception(self.study, Mode.REAL)
        self.app = make_app(self.reception)

    def request(self, path, body=None, query=""):
        sent = []

        async def receive():
            return {"type": "http.request", "body": body or b""}

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "POST" if body else "GET", "path": path, "headers": []}
        asyncio.run(self.app(scope | {"query_string": query.encode()}, receive, send))
        return sent[0]["status"], sent[1]["body"], dict(sent[0]["headers"])

    def page(self, query="", secret="", key=""):
        return Page(
            self, f"http://127.0.0.1/{key or self.reception.key}/?{query}", secret
        ).exchange()

    def wait(self, seconds):
        self.clock.now += seconds
        self.reception.keep_house()

    def runs(self):
        return [entry.stored for entry in read_roster(self.study).runs]

    def logged(self, kind, run=-1):
        events = self.runs()[run].events()
        return [event for event in events if event.kind is kind and event.stage != "training"]


class Page(ScriptedPage):
    def __init__(self, site, link, secret):
        self.site, self.origin = site, site.clock.now - 5
        super().__init__(link, secret, lambda: site.clock.now - self.origin)

    def post(self, body):
        return self.site.request(f"{self.link.path}exchange", body)[:2]

    @property
    def title(self):
        return self.view["card"] and self.view["card"]["title"]

    @property
    def time_left(self):
        return self.exchange().view["countdowns"][-1]["seconds"]

    def do(self, do, **details):
        self.site.clock.now += 1
        self.add(do, **details)
        return self.exchange()

    def press(self, *names, **values):
        for name in names:
            self.do("press", text=name, values=values)
        return self

    def at_first_question(self):
        return self.press("agree", "proceed", "give_up", "really_give_up", "proceed")

    def finish(self):
        while self.view["question"]:
            self.press("give_up", "really_give_up", "3", "rate")
        return self

    def reloaded(self):
        return Page(self.site, self.link.geturl(), self.secret).exchange()


@pytest.fixture
def site(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    read = {"monotonic": lambda: clock.now, "wall": lambda: 1.8e9 + clock.now}
    monkeypatch.setattr(browser_visit, "BrowserTime", partial(BrowserTime, **read))
    for module in (reception, limits):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=read["wall"], **read))
    sites = []

    def site(web=None, make=tiny_study, **protocol):
        study = make(tmp_path, **protocol)
        study = study.saved_with(
            study.settings.model_copy(update={"web": WebSettings(**web or {})})
        )
        sites.append(Site(study, clock))
        return sites[-1]

    yield site
    for each in sites:
        each.reception.admission.close()
