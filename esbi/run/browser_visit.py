"""A visit in a browser, where no experimenter is at hand and a platform awaits the subject."""

from collections.abc import Callable

from esbi.core.events import Stage
from esbi.core.protocol import Protocol
from esbi.run.browser_time import BrowserTime
from esbi.run.view import Card, Line, View, button, card
from esbi.run.visit import Cover, Visit
from esbi.study.folder import Study
from esbi.study.web_settings import is_address

SMALLEST_PAGE = 800, 380
"""In CSS pixels."""

_OWN_LABELS = "page_title offline offline_text".split()


def ending_of(ended_by: str) -> str:
    return {"": "finished", "screening": "screened_out"}.get(ended_by, "stopped")


class BrowserVisit(Visit):
    def __init__(
        self,
        protocol: Protocol,
        study: Study,
        platform_id: str,
        obstacle: Callable[[], str],
        start: Callable[["BrowserVisit"], None],
    ) -> None:
        """`obstacle` names the message that keeps this person out for now, if there is one."""
        self.time = BrowserTime()
        super().__init__(protocol, study.pictures_folder, self.time.now)
        self._endings, self._platform_id = study.settings.web.endings, platform_id
        self._obstacle, self._starter = obstacle, start
        self.size = SMALLEST_PAGE

    def _use(self, protocol: Protocol) -> None:
        super()._use(protocol)
        self._labels |= {key: self._say(key) for key in _OWN_LABELS}

    def displaced(self) -> View:
        """For a tab from which another has taken the run."""
        say = self._say
        here = button("take_over", say("take_over"), "primary")
        return self.covered(
            Cover("displaced", card(say("displaced"), say("displaced_text"), buttons=[here]))
        )

    def _start(self) -> None:
        self._starter(self)

    def _cover(self) -> Cover | None:
        say, run = self._say, self.run
        if run is None and self._asking != "declined":
            cramped = any(have < need for have, need in zip(self.size, SMALLEST_PAGE, strict=True))
            if obstacle := self._obstacle() or "too_small" * cramped:
                return Cover(obstacle, card(say(obstacle), say(f"{obstacle}_text")))
        cover = super()._cover()
        if cover and cover.name == "halted":
            return Cover("halted", card(say("server_halted"), say("server_halted_text")))
        if cover and cover.name == "declined":
            self._see_out(cover.card, "declined")
        if cover is None and run and self.screens and run.state.stage is Stage.DONE:
            last = self.screens.view(run.t)["card"]
            assert last
            if run.state.ended_by == "absence":
                last["lines"].insert(0, Line(role="warning", text=say("abandoned")))
            self._see_out(last, ending_of(run.state.ended_by))
            return Cover("done", last)
        return cover

    def _see_out(self, last: Card, ending: str) -> None:
        way_back = self._endings.of(ending, self._platform_id)
        if is_address(way_back):
            last["notes"].append(Line(role="body", text=self._say("return"), link=way_back))
        elif way_back:
            last["notes"] += (
                Line(role="body", text=self._say("code")),
                Line(role="title", text=way_back),
            )
