"""How a subject's attempt at a question came out."""

from typing import Any, NamedTuple

from esbi.analysis.episodes import Episode
from esbi.analysis.version_lookup import Asked, Sources
from esbi.core.events import Action, Outcome
from esbi.coverage.terms import term_coverage

Fields = dict[str, Any]

FIRST_SCREEN = 8
"""The contexts that count as shown where a log does not say which were, as 1.0.0's do not."""

_DRAWN_FROM = 0.5
"""The share of an answer's terms that a sentence must hold for the answer to have come from it."""


class Attempt(NamedTuple):
    shared: Fields
    """The columns that every table of actions begins with."""
    asked: Asked
    sources: Sources
    listed_answer: str
    """What was handed in, if none of the answer's pages was opened; otherwise empty."""
    last_click: int
    """The seq of the last event that listed contexts: a click, or a search of the text."""


def ending(episode: Episode, asked: Asked) -> tuple[str, int]:
    """An attempt's `listed_answer` and `last_click`."""
    answer, last_click = "", -1
    for event in episode.rest:
        if event.kind in (Action.CLICK, Action.TEXT_SEARCH):
            last_click = event.seq
        elif event.kind in (Action.CONTEXT, Action.PAGE) and event.data["page"] in asked.pages:
            return "", -1
        elif event.kind is Action.ANSWER and event.data["outcome"] == Outcome.ANSWERED:
            answer = event.data["text"]
    return answer, last_click


def found_in_list(attempt: Attempt, click: Episode, sentences: dict[int, str]) -> bool:
    """Whether one of these contexts was on screen, and the subject answered from it.

    They did if they answered with no further click, or largely in the sentence's words.
    """
    screens = [e.data for e in click.rest if e.kind is Action.CONTEXTS_SHOWN]
    shown = [
        sentence
        for rank, sentence in sentences.items()
        for screen in screens or [{"first": 0, "last": FIRST_SCREEN - 1}]
        if screen["first"] <= rank <= screen["last"]
    ]
    return bool(shown and attempt.listed_answer) and (
        click.first.seq == attempt.last_click
        or any(
            (term_coverage(attempt.listed_answer, each) or 0) >= _DRAWN_FROM for each in set(shown)
        )
    )
