"""A stored run, stepped through by the same state that its subject's window showed."""

from bisect import bisect_right

from esbi.core.events import Action, Event
from esbi.core.listing import Listing
from esbi.log.reader import StoredRun
from esbi.run.state import RunState
from esbi.study.folder import PICTURES_FOLDER, SETTINGS_FILE

_WORDING = {
    Action.CONSENT: "Consented",
    Action.SEARCH: "Searched for “{text}”: {terms} found",
    Action.BROWSE: "Browsed",
    Action.JUMP: "Jumped to {letter}",
    Action.ROWS_SHOWN: "Saw the list",
    Action.CLICK: "Chose “{text}”",
    Action.TEXT_SEARCH: "Searched the text for “{text}”: {found} found",
    Action.LOCATOR: "Chose {text} under “{entry}”",
    Action.REFERENCE: "Followed “{entry}” to “{text}”",
    Action.CONTEXTS_SHOWN: "Saw the sentences",
    Action.CONTEXT: "Opened page {label}",
    Action.PAGE: "Turned to page {label}",
    Action.BACK: "Went back to the sentences",
    Action.DRAFT: "Typed",
    Action.TIMEOUT: "Time ran out",
    Action.RATING: "Rated it {value} of 5",
    Action.QUESTIONNAIRE: "Filled in the questionnaire",
    Action.GAP: "The computer slept or stalled, or its clock was set",
    Action.PAUSE: "Paused",
    Action.RESUME: "Resumed after a {after}",
    Action.END: "Ended early: {by}",
    Action.WINDOW: "The window is {width} × {height}",
    Action.PASTE: "Pasted {characters} characters",
    Action.TEXT_SIZE: "Set the text size to {percent}%",
    Action.EXTRA_TIME: "Was given {seconds:g} more seconds",
}


def describe(event: Event) -> str:
    match event.kind:
        case Action.STAGE:
            return f"{event.stage.replace('_', ' ').capitalize()} {event.question}".strip()
        case Action.ANSWER:
            return event.data["outcome"].replace("_", " ").capitalize()
        case Action.FOCUS:
            return "Came back to the window" if event.data["focused"] else "Left the window"
        case Action.PLAIN_TEXT:
            return "Chose plain text" if event.data["plain"] else "Chose the printed page"
        case Action.HIDDEN:
            return "Hid the tab" if event.data["hidden"] else "Came back to the tab"
        case Action.CLICK if event.data["term"] is None:
            return f"Chose the head row “{event.data['text']}”"
    return _WORDING[event.kind].format_map(event.data)


class Replay:
    def __init__(self, stored: StoredRun) -> None:
        self._start = stored.record, stored.version(), Listing(stored.build())
        self.events = stored.events()
        studies = (folder for folder in stored.file.parents if (folder / SETTINGS_FILE).is_file())
        self.pictures = next((folder / PICTURES_FOLDER for folder in studies), None)
        acts = [event for event in self.events if event.kind is not Action.HEARTBEAT]
        self.steps = [
            event
            for event, following in zip(acts, [*acts[1:], None], strict=True)
            if not (following and following.kind is event.kind is Action.DRAFT)
        ]
        """What is worth stopping at: a burst of typing is one step."""
        self.state = RunState(*self._start)
        self.t = 0.0
        self.go_to_step(0)

    @property
    def duration(self) -> float:
        return self.events[-1].t

    @property
    def step(self) -> int:
        """The last step that has happened."""
        return bisect_right(self.steps, self.state.length - 1, key=lambda event: event.seq) - 1

    def go_to_step(self, step: int) -> None:
        event = self.steps[min(max(step, 0), len(self.steps) - 1)]
        self._apply(event.seq + 1)
        self.t = event.t

    def go_to_time(self, t: float) -> None:
        self.t = min(max(t, 0), self.duration)
        self._apply(bisect_right(self.events, self.t, key=lambda event: event.t))

    def _apply(self, length: int) -> None:
        if length < self.state.length:
            self.state = RunState(*self._start)
        for event in self.events[self.state.length : length]:
            self.state.apply(event)
