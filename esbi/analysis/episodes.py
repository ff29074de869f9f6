"""Events nest: a question holds lists, a list clicks, a click contexts and a context pages."""

from collections.abc import Sequence
from typing import NamedTuple

from esbi.core.events import Action, Event


class Episode(NamedTuple):
    """An event, and those that follow until the next of its kind."""

    first: Event
    rest: Sequence[Event]
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.first.t

    def parts(self, *kinds: Action) -> list["Episode"]:
        return split(self.rest, kinds, self.end)


def split(events: Sequence[Event], kinds: Sequence[Action], end: float) -> list[Episode]:
    episodes, stop = [], len(events)
    for at in range(stop - 1, -1, -1):
        if (event := events[at]).kind in kinds:
            episodes.append(Episode(event, events[at + 1 : stop], end))
            stop, end = at, event.t
    return episodes[::-1]
