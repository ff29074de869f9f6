"""Signs that a subject's attention, or their answers, may have been elsewhere."""

from collections.abc import Sequence
from itertools import pairwise

from esbi.analysis.episodes import split
from esbi.core.book import Book
from esbi.core.events import Action, Event, Stage
from esbi.coverage.terms import term_coverage

_FROM_THE_PAGES = 0.8
"""The share of an answer's terms on the pages opened, at which a paste may have come from them."""
_SIGNS = {Action.FOCUS, Action.HIDDEN, Action.PASTE, Action.GAP, Action.WINDOW}


def conduct(events: Sequence[Event], book: Book) -> dict[str, float | None]:
    """Columns of the table of runs. Only what happened during the questions counts."""
    signs = [event for event in events if event.kind in _SIGNS]
    during = [event for event in signs if event.stage is Stage.QUESTION]
    pastes = [event for event in during if event.kind is Action.PASTE]
    sizes = [event.data for event in signs if event.kind is Action.WINDOW]
    leaving = any(event.kind in (Action.FOCUS, Action.HIDDEN) for event in signs)
    absences = _absences(events) if leaving else []
    return {
        "absences": len(absences),
        "absent_seconds": round(sum(absences), 1),
        "pastes": len(pastes),
        "pasted_characters": sum(event.data["characters"] for event in pastes),
        "unexplained_pastes": _unexplained_pastes(events, book) if pastes else 0,
        "gaps": sum(event.kind is Action.GAP for event in during),
        "least_width": min((size["width"] for size in sizes), default=None),
        "least_height": min((size["height"] for size in sizes), default=None),
    }


def _absences(events: Sequence[Event]) -> list[float]:
    """The seconds of each time that the window was out of focus or out of sight."""
    away = {Action.FOCUS: False, Action.HIDDEN: False}
    absences = [0.0]
    for event, following in pairwise(events):
        if event.kind in away:
            away[event.kind] = event.data.get("hidden", not event.data.get("focused"))
        elif event.kind is Action.RESUME:
            away = dict.fromkeys(away, False)
        if not any(away.values()):
            absences += [0.0] * bool(absences[-1])
        elif event.stage is Stage.QUESTION:
            absences[-1] += following.t - event.t
    return [seconds for seconds in absences if seconds]


def _unexplained_pastes(events: Sequence[Event], book: Book) -> int:
    """The answers that were pasted into, and whose words are not on the pages opened for them."""
    count = 0
    for question in split(events, [Action.STAGE], events[-1].t):
        kinds = {event.kind: event.data for event in question.rest}
        if question.first.stage is Stage.QUESTION and Action.PASTE in kinds:
            pages = {
                e.data["page"] for e in question.rest if e.kind in (Action.CONTEXT, Action.PAGE)
            }
            read = " ".join(map(book.page_text, pages))
            covered = term_coverage(kinds.get(Action.ANSWER, {}).get("text", ""), read)
            count += covered is not None and covered < _FROM_THE_PAGES
    return count
