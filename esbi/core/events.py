"""What a log holds. These names and keys are the log format: add to them, never change them."""

import hashlib
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from esbi.core.protocol import Condition, Interface, Item, Model, Protocol, Question


class Mode(StrEnum):
    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"


class FrontEnd(StrEnum):
    WINDOW = "window"
    BROWSER = "browser"


class Stage(StrEnum):
    BEFORE = "before"
    """The questionnaire before the questions."""
    INSTRUCTIONS = "instructions"
    TRAINING = "training"
    READY = "ready"
    """The screen before a block's clock starts."""
    QUESTION = "question"
    RATING = "rating"
    AFTER_BLOCK = "after_block"
    AFTER = "after"
    DONE = "done"


class Action(StrEnum):
    """An event's kind. Each comment gives the keys of its data. Ranks count from 0."""

    CONSENT = "consent"
    STAGE = "stage"  # stage (the new one), block, position (of the question in its block)
    SEARCH = "search"  # text, substring, case_sensitive, terms (a count), rows (see pack_rows)
    # and, where they apply, spellings (offered since nothing was found), respelled (one was taken)
    BROWSE = "browse"  # terms, rows
    JUMP = "jump"  # letter
    ROWS_SHOWN = "rows_shown"  # first, last: ranks on screen, until these or the list change
    CLICK = "click"  # rank, row, text, term (its id; null for a head row), contexts (a count)
    TEXT_SEARCH = "text_search"  # text, found (a count), contexts (offsets, best first), stems
    # and, as for a search, any spellings and respelled
    LOCATOR = "locator"  # rank (of a printed line), link (its number there), entry, text
    REFERENCE = "reference"  # rank, link, entry, text, target (the rank that it led to)
    CONTEXTS_SHOWN = "contexts_shown"  # first, last: as for rows, until a page is opened
    CONTEXT = "context"  # rank (among the contexts), place (an offset), page (a position), label
    PAGE = "page"  # page, label
    BACK = "back"
    DRAFT = "draft"  # text
    TIMEOUT = "timeout"  # limit: "question" or "block"
    ANSWER = "answer"  # text, outcome (an Outcome), seconds
    RATING = "rating"  # value: 1 (very easy) to 5
    QUESTIONNAIRE = "questionnaire"  # answers: {item id: text}
    FOCUS = "focus"  # focused
    HIDDEN = "hidden"  # hidden: a browser's tab went out of sight, or came back
    WINDOW = "window"  # width, height: of a browser's page, in CSS pixels
    PASTE = "paste"  # characters: how many were pasted into the answer
    TEXT_SIZE = "text_size"  # percent
    PLAIN_TEXT = "plain_text"  # plain: whether a PDF's pages are shown as text, or as printed
    EXTRA_TIME = "extra_time"  # seconds, added to the block and to the question in hand
    HEARTBEAT = "heartbeat"  # Bounds the time that a crash gives back.
    GAP = "gap"  # monotonic_seconds, wall_seconds: a suspend, a stall or a reset of the wall clock
    PAUSE = "pause"  # by: "experimenter" or "close"
    RESUME = "resume"  # after: "pause", "halt" (the log could not be written) or "restart"
    END = "end"  # by: "experimenter", "subject", "screening", "absence" or "limit"


class Outcome(StrEnum):
    ANSWERED = "answered"
    GAVE_UP = "gave_up"
    TIMED_OUT = "timed_out"
    ENDED = "ended"
    """The run was ended during the question."""


class Event(NamedTuple):
    seq: int
    """From 0, without holes."""
    kind: Action
    utc: str
    t: float
    """Monotonic seconds into the run. They stand still in a pause, a halt, a gap or a crash."""
    stage: Stage
    question: str
    """The id of the question being answered or rated; otherwise empty, as in training."""
    data: dict[str, Any]


class Version(Model):
    """All that subjects met, besides the build. Answers and their pages are not in it."""

    build: str
    """The build's id."""
    protocol: Protocol
    """With ESBI's own texts filled in."""
    questions: list[Question]

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.stored.encode()).hexdigest()[:16]

    @property
    def stored(self) -> str:
        """As JSON. A setting that ESBI gains changes no version that does not use it."""
        return self.model_dump_json(exclude=_unused_additions(self))


_FORMAT_1: dict[type, str] = {
    Version: "build protocol questions",
    Protocol: """minutes question_seconds neighbour_pages order seed design conditions consent
        instructions debriefing training_question before after""",
    Question: "id question answer pages difficulty seconds set extra",
    Item: "id text kind points options required",
    Condition: "name sources minutes",
}
"""What release 1.0.0 wrote, which is written always. Never add to it, nor change a default."""


def _unused_additions(value: object) -> dict[Any, Any]:
    """The later fields that have their default, as pydantic's `exclude` takes them."""
    if isinstance(value, list):
        return {at: _unused_additions(each) for at, each in enumerate(value)}
    if not isinstance(value, Model):
        return {}
    always = _FORMAT_1.get(type(value), "").split()
    return {
        name: (name not in always and getattr(value, name) == field.default)
        or _unused_additions(getattr(value, name))
        for name, field in type(value).model_fields.items()
    }


class Block(Model):
    condition: str
    """Empty in a study without conditions."""
    sources: list[str]
    seconds: float
    questions: list[str]
    interface: Interface = "terms"


class RunRecord(Model):
    id: str
    subject: str
    station: str
    mode: Mode
    started: str
    version: str
    answer_key: str
    """Names the reference answers as they stood, in records/answer_keys."""
    blocks: list[Block]
    front_end: FrontEnd = FrontEnd.WINDOW
