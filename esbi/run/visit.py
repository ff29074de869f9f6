"""One person at a front end, from consent to the last screen.

A front end draws `view`, passes input to `act`, calls `tick` often, and has no rule of its own.
"""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import Withdrawn
from esbi.core.events import Action
from esbi.core.protocol import Item, Protocol, ticked
from esbi.run.actions import TARGETS, SubjectAction
from esbi.run.messages import Messages
from esbi.run.run import MAX_ANSWER_CHARACTERS, TEXT_SIZES, Run
from esbi.run.screens import Screens, card_view, labels
from esbi.run.stage_cards import field_of, prose
from esbi.run.view import Button, Card, View, button, card, warning
from esbi.search.query import Query

_DOUBLE_PRESS_SECONDS = 0.5
"""The longest that any system waits for the second half of a double click."""
_STILL_TYPING_SECONDS = 1.2
_SECOND_THOUGHTS_SECONDS = 4
_LARGEST_WINDOW = 100_000


class Cover(NamedTuple):
    """A card that is no stage of the run."""

    name: str
    card: Card


class Visit:
    def __init__(
        self, protocol: Protocol, pictures: Path, now: Callable[[], float], mac: bool = False
    ) -> None:
        """`now` gives monotonic seconds."""
        self.run: Run | None = None
        self.screens: Screens | None = None
        self.mac = mac
        self._pictures, self._now = pictures, now
        self._use(protocol)
        self._asking = ""
        """What the visit is at, other than the run's stage: "declined", "stop" and so on."""
        self._screen: str | None = None
        self._wakes = self._giving_up_until = self._typing_until = -math.inf
        self._last_choice: tuple[object, float] = None, 0

    def _use(self, protocol: Protocol) -> None:
        self._protocol, self._say = protocol, Messages(protocol.messages)
        self._labels = labels(self._say)

    def admit(self, run: Run) -> None:
        self._use(run.state.protocol)
        self.run, self.screens, self._asking = (
            run,
            Screens(run.state, self._pictures, self._labels),
            "",
        )

    def tick(self) -> None:
        if self.run:
            self.run.tick()

    def view(self) -> View:
        """Show it only once the run has saved all that led to it."""
        now, cover = self._now(), self._cover()
        if cover:
            screen = cover.name
        else:
            assert self.run
            screen = str(self.run.state.stage_seq)
        if screen != self._screen:
            self._arrive(screen, now)
        if cover:
            shown = self.covered(cover)
        else:
            assert self.run and self.screens
            self.screens.mac = self.mac
            self.screens.giving_up = now < self._giving_up_until
            shown = self.screens.view(self.run.t)
        shown["asleep_ms"] = round(1000 * max(self._wakes - now, 0))
        return shown

    def covered(self, cover: Cover) -> View:
        return card_view(cover.name, cover.card, self._labels)

    def act(self, action: SubjectAction) -> None:
        # Time first: the screen that the action was made on may have run out.
        self.tick()
        if (target := TARGETS.get(action.do)) is None:
            self._note(action)
            return
        shown = self.view()
        part = shown[target]  # type: ignore[literal-required]
        if part is None or action.on != (part if target == "screen" else part["id"]):
            return
        if action.do == "press":
            if self._now() >= self._wakes and action.text in _usable(shown):
                self._press(action.text, action.values)
        elif action.do == "key":
            self._key(action.text, shown)
        elif action.do == "flip":
            if self.run and shown["page"] and shown["page"]["flip"]:
                self.run.note(Action.PLAIN_TEXT, plain=bool(shown["page"]["sheets"]))
        elif self.run and shown["question"]:
            self._work(self.run, action)
        self.view()

    def _arrive(self, screen: str, now: float) -> None:
        state = self.run.state if self.run else None
        interrupted = state and state.timed_out and screen == str(state.stage_seq)
        if self._screen is not None:
            self._wakes = now + _DOUBLE_PRESS_SECONDS
        self._screen, self._giving_up_until = screen, -math.inf
        self._typing_until = now + _STILL_TYPING_SECONDS if interrupted else -math.inf
        if self.screens:
            self.screens.rating, self.screens.unanswered = 0, None

    def _cover(self) -> Cover | None:
        say, run = self._say, self.run
        if run is None:
            if self._asking == "declined":
                return Cover("declined", card(say("declined"), say("declined_text")))
            return Cover("consent", self._consent_card())
        if isinstance(run.halt, Withdrawn):
            return Cover("withdrawn", card(say("withdrawn"), say("withdrawn_text")))
        if run.halt:
            again = button("retry", say("try_again"), "primary")
            return Cover("halted", card(say("halted"), say("halted_text"), buttons=[again]))
        if self._asking == "stop" and not run.stopped:
            answers = [
                button("really_stop", say("really_stop")),
                button("go_on", say("keep_going"), "primary"),
            ]
            asked = card(say("stop_title"), say("stop_text"), buttons=answers, focus="go_on")
            return Cover("stop", asked)
        return None

    def _consent_card(self) -> Card:
        say, statements = self._say, self._protocol.consent_statements
        ticks = Item.model_construct(
            id="statements",
            text=say("statements"),
            kind="multiple",
            options=statements,
            required=True,
        )
        return card(
            say("consent"),
            prose(self._protocol.consent),
            fields=[field_of(ticks, say)] if statements else [],
            notes=warning(say("statements_missing") if self._asking == "unticked" else ""),
            buttons=[button("decline", say("decline")), button("agree", say("agree"), "primary")],
        )

    def _start(self) -> None:
        """Consent has been given: begin a run, and `admit` it."""
        raise NotImplementedError

    def _press(self, name: str, values: Mapping[str, str]) -> None:
        run, screens = self.run, self.screens
        if run is None or screens is None:
            if name != "agree":
                self._asking = "declined"
            elif set(self._protocol.consent_statements) <= set(
                ticked(values.get("statements", ""))
            ):
                self._start()
            else:
                self._asking = "unticked"
            return
        match name:
            case "hand_in":
                screens.unanswered = run.fill_in(values)
            case "proceed":
                run.proceed()
            case "submit":
                run.submit()
            case "give_up":
                # There is no way back to a question, so this takes a second, separate press.
                self._wakes = self._now() + _DOUBLE_PRESS_SECONDS
                self._giving_up_until = self._now() + _SECOND_THOUGHTS_SECONDS
            case "really_give_up":
                run.give_up()
            case "rate":
                run.rate(screens.rating)
            case "smaller" | "larger":
                at = TEXT_SIZES.index(run.state.text_size)
                run.size_text(TEXT_SIZES[at + (1 if name == "larger" else -1)])
            case "stop":
                self._asking = "stop"
            case "go_on":
                self._asking = ""
            case "really_stop":
                run.end(by="subject")
            case "retry":
                run.resume()
            case _:
                screens.rating = int(name)

    def _key(self, key: str, shown: View) -> None:
        """After a time-out, keys are the rest of an answer until the typing has stopped."""
        if not (self.run and self.screens and shown["card"] and shown["card"]["options"]):
            return
        name = "rate" if key == "Enter" else key
        meant = name in {option["id"] for option in shown["card"]["options"]} or key == "Enter"
        if self.run.state.timed_out and (not meant or self._now() < self._typing_until):
            self.screens.rating, self._typing_until = 0, self._now() + _STILL_TYPING_SECONDS
        elif meant and name in _usable(shown):
            self._press(name, {})

    def _work(self, run: Run, action: SubjectAction) -> None:
        match action.do:
            case "write":
                run.write(action.text)
            case "paste" if action.number > 0:
                run.note(Action.PASTE, characters=min(action.number, MAX_ANSWER_CHARACTERS))
            case "search":
                options = action.substring, action.case_sensitive
                query = Query(action.text, *options * (run.state.block.interface == "terms"))
                if not self._repeats(run, query):
                    run.search(query)
            case "browse" if not self._repeats(run, None):
                run.browse()
            case "respell":
                run.respell(action.number)
            case "jump":
                run.jump(action.text.upper())
            case "see_rows":
                run.show_rows(*_on_screen(action))
            case "choose" if not self._doubles(action):
                run.click(action.number)
            case "follow" if not self._doubles(action):
                run.follow(action.number, action.link)
            case "see_contexts":
                run.show_contexts(*_on_screen(action))
            case "open" if run.state.choice and run.state.choice.page is None:
                run.open_context(action.number)
            case "turn":
                run.turn_page(action.number)
            case "back":
                run.back()

    @staticmethod
    def _repeats(run: Run, query: Query | None) -> bool:
        """Whether this would give the very screen that is there, as a held key does."""
        results = run.state.results
        if not results or results.query != query:
            return False
        if (choice := results.choice) and run.state.block.interface == "fulltext":
            return choice.opened is None and not (choice.visible or (0,))[0]
        return not choice and not (results.visible or (0,))[0]

    def _doubles(self, action: SubjectAction) -> bool:
        last, when = self._last_choice
        self._last_choice = (action.on, action.number, action.link), self._now()
        return last == self._last_choice[0] and self._now() - when < _DOUBLE_PRESS_SECONDS

    def _note(self, action: SubjectAction) -> None:
        if self.run is None:
            return
        if action.do == "focus":
            self.run.note(Action.FOCUS, focused=bool(action.number))
        elif action.do == "hide":
            self.run.note(Action.HIDDEN, hidden=bool(action.number))
        elif 0 < action.number < _LARGEST_WINDOW and 0 < action.bottom < _LARGEST_WINDOW:
            self.run.note(Action.WINDOW, width=action.number, height=round(action.bottom))


def _usable(shown: View) -> set[str]:
    buttons: list[Button] = [*shown["tools"]]
    if shown["card"]:
        buttons += shown["card"]["buttons"] + shown["card"]["options"]
    if shown["question"]:
        buttons += shown["question"]["submit"], shown["question"]["give_up"]
    return {each["id"] for each in buttons if each["enabled"]}


def _on_screen(action: SubjectAction) -> tuple[int, int]:
    """A row is on screen when at least half of it shows."""
    if not (math.isfinite(action.top) and math.isfinite(action.bottom)):
        return 0, -1
    return math.ceil(action.top - 0.5), math.floor(action.bottom - 0.5)
