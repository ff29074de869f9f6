"""What a front end passes on of a subject's input."""

from dataclasses import dataclass, field
from typing import Literal

Verb = Literal[
    "press",  # text: the button's id; values: the card's fields
    "key",  # text: a character, or "Enter"
    "write",  # text: the whole draft
    "paste",  # number: how many characters
    "search",  # text, substring, case_sensitive
    "browse",
    "respell",  # number: which of the offered spellings
    "jump",  # text: a letter
    "see_rows",  # top, bottom
    "choose",  # number: the row's rank
    "follow",  # number: a printed line's rank; link: which of its links
    "see_contexts",  # top, bottom
    "open",  # number: the context's rank
    "turn",  # number: -1 or 1
    "back",
    "flip",  # between a page as printed and its text
    "focus",  # number: 1 if the window has it
    "hide",  # number: 1 if the tab is out of sight
    "resize",  # number: the width; bottom: the height
]

TARGETS = {
    verb: part
    for part, verbs in {
        "screen": "press key write paste search browse",
        "terms": "respell jump see_rows choose follow",
        "contexts": "see_contexts open",
        "page": "turn back flip",
    }.items()
    for verb in verbs.split()
}
"""The part of the view that each action is made on. The others are about the window itself."""


@dataclass(frozen=True, slots=True)
class SubjectAction:
    do: Verb
    on: str = ""
    """The id of the part that it was made on. If that part has gone, the action does nothing."""
    text: str = ""
    number: int = 0
    link: int = 0
    top: float = 0
    bottom: float = 0
    """The edges of what a list shows, in rows from its start: 2.5 is halfway down the third."""
    substring: bool = False
    case_sensitive: bool = False
    values: dict[str, str] = field(default_factory=dict)
