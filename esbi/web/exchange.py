"""What a page and the server say to each other.

A page sends its actions, numbered and timed, until a reply says that they are done. A reply has
the parts of the view that have changed, and any rows of the lists that the page needs.
"""

import secrets
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from esbi.core.protocol import Model
from esbi.run.actions import SubjectAction
from esbi.run.browser_visit import BrowserVisit
from esbi.web import limits

_TICK_MS = 2050
_ROWS_AHEAD = 100
_REPORTS = {"see_rows", "see_contexts", "focus", "hide", "resize"}

Milliseconds = Annotated[float, Field(ge=0, lt=1e13)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class Numbered(Model):
    number: Count
    at: Milliseconds
    action: SubjectAction


class Wanted(Model):
    on: str
    first: Count
    end: Count


class Message(Model):
    secret: str = Field(min_length=32, max_length=64)
    """Random, and known only to this browser."""
    tab: str = Field(min_length=1, max_length=64)
    query: str = Field(default="", max_length=4000)
    """The link's parameters."""
    sent: Milliseconds
    have: Count = 0
    """The reply whose view the page has. With 0 a tab is new, and takes the run over."""
    drawn: Milliseconds | None = None
    """When the page drew a new screen."""
    mac: bool = False
    size: tuple[Count, Count] | None = None
    actions: list[Numbered] = Field(default=[], max_length=limits.ACTIONS_A_MESSAGE)
    rows: Wanted | None = None
    contexts: Wanted | None = None

    def work(self, size: int) -> float:
        rows = bool(self.rows) * limits.ROWS_A_MESSAGE + bool(self.contexts) * 100
        return 1 + len(self.actions) + size / 1000 + rows / 20


class _Sent(NamedTuple):
    number: int
    view: dict[str, Any]


@dataclass(eq=False)
class Exchange:
    """One visit's side of the talk."""

    visit: BrowserVisit
    done: int = 0
    """The number of the last action that was taken."""
    tab: str = ""

    def __post_init__(self) -> None:
        self.allowance = limits.Allowance(*limits.WORK_OF_A_VISIT)
        self.picture_key = secrets.token_hex(16)
        """In the addresses of its pictures, which a browser asks for without a message."""
        self._sent = _Sent(0, {})
        self._screen_is_new = False

    def take(self, message: Message) -> bool:
        """Returns whether the subject did anything."""
        if not (message.have and self.tab):
            self.tab = message.tab
        if message.tab != self.tab:
            return False
        visit, done = self.visit, self.done
        visit.mac, visit.size = message.mac, message.size or visit.size
        visit.time.receive(message.sent / 1000)
        if self._screen_is_new and message.drawn is not None:
            visit.time.stand_until(message.drawn / 1000)
            self._screen_is_new = False
        if visit.run and visit.run.halt:
            visit.time.catch_up()
            visit.run.resume()
        screen = visit.view()["screen"]
        for each in message.actions:
            if each.number > self.done:
                self.done = each.number
                visit.time.move_to(each.at / 1000, backdated=each.action.do in _REPORTS)
                visit.act(each.action)
        if visit.view()["screen"] == screen:
            visit.time.catch_up()
            visit.tick()
        return self.done > done

    def reply(self, message: Message) -> dict[str, Any]:
        """Call it only when the run has nothing unsaved, or has halted."""
        if message.tab != self.tab:
            return {
                "done": self.done,
                "number": 0,
                "running": False,
                "view": self.visit.displaced(),
                "wait_ms": None,
            }
        view: dict[str, Any] = dict(self.visit.view())
        view["pictures"] = f"pictures/{self.picture_key}/"
        had = self._sent.view if message.have == self._sent.number else {}
        if self._sent.view and view["screen"] != self._sent.view["screen"]:
            self._screen_is_new = True
        # Counted on from the page's number, which a restarted server does not know.
        self._sent = _Sent(max(self._sent.number, message.have) % 2**30 + 1, view)
        deadlines = [each["seconds"] for each in view["countdowns"] if each["seconds"] is not None]
        reply = {
            "done": self.done,
            "number": self._sent.number,
            "running": self.visit.run is not None,
            "view": {key: part for key, part in view.items() if key not in had or part != had[key]},
            "wait_ms": min([_TICK_MS, *(round(1000 * seconds) + 10 for seconds in deadlines)]),
        }
        if view["screen"] in ("done", "declined", "withdrawn"):
            reply["wait_ms"] = None
        return reply | self._rows(message, view, had)

    def _rows(self, message: Message, view: dict[str, Any], had: dict[str, Any]) -> dict[str, Any]:
        """What the page asked for; of a new list, or after a jump, what it is about to need."""
        screens, found = self.visit.screens, {}
        if screens is None:
            return {}
        for name, part, wanted, fetch, most in (
            ("rows", "terms", message.rows, screens.term_rows, limits.ROWS_A_MESSAGE),
            (
                "contexts",
                "contexts",
                message.contexts,
                screens.context_rows,
                limits.CONTEXTS_A_MESSAGE,
            ),
        ):
            if not (listed := view[part]) or not listed["count"]:
                continue
            before = had.get(part) or {}
            if listed["id"] != before.get("id"):
                first = listed.get("top", 0)
                end = first + min(_ROWS_AHEAD, most // 2)
            elif listed.get("jump") != before.get("jump"):
                first, end = (
                    max(listed["jump"][1] - _ROWS_AHEAD // 2, 0),
                    listed["jump"][1] + _ROWS_AHEAD,
                )
            elif wanted and wanted.on == listed["id"]:
                first, end = wanted.first, min(wanted.end, wanted.first + most)
            else:
                continue
            found[name] = {"on": listed["id"], "first": first, "rows": fetch(first, end)}
        return found
