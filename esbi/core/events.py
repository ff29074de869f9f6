"""What a log holds. These names and keys are the log format: add to them, never change them."""

import hashlib
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from esbi.core.protocol import Model, Protocol, Question


class Mode(StrEnum):
    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"


class Stage(StrEnum):
    BEFORE = "before"
    """The questionnaire before the questions."""
    INSTRUCTIONS = "instructions"
    TRAINING = "training"
    READY = "ready"
    """The screen before a block's clock starts."""
    QUESTION = "question"
    RATING = "rating"
    AFTER = "after"
    DONE = "done"


class Action(StrEnum):
    """An event's kind. Each comment gives the keys of its data. Ranks count from 0."""

    CONSENT = "consent"
    STAGE = "stage"  # stage (the new one), block, position (of the question in its block)
    SEARCH = "search"  # text, substring, case_sensitive, terms (a count), rows (see pack_rows)
    BROWSE = "browse"  # terms, rows
    JUMP = "jump"  # letter
    ROWS_SHOWN = "rows_shown"  # first, last: ranks on screen, until these or the list change
    CLICK = "click"  # rank, row, text, term (its id; null for a head row), contexts (a count)
    CONTEXT = "context"  # rank (among the contexts), place (an offset), page (a position), label
    PAGE = "page"  # page, label
    BACK = "back"
    DRAFT = "draft"  # text
    TIMEOUT = "timeout"  # limit: "question" or "block"
    ANSWER = "answer"  # text, outcome (an Outcome), seconds
    RATING = "rating"  # value: 1 (very easy) to 5
    QUESTIONNAIRE = "questionnaire"  # answers: {item id: text}
    FOCUS = "focus"  # focused
    HEARTBEAT = "heartbeat"  # Bounds the time that a crash gives back.
    GAP = "gap"  # monotonic_seconds, wall_seconds: a suspend, a stall or a reset of the wall clock
    PAUSE = "pause"  # by: "experimenter" or "close"
    RESUME = "resume"  # after: "pause", "halt" (the log could not be written) or "restart"
    END = "end"  # by: "experimenter"


class Outcome(StrEnum):
    ANSWERED = "answered"
    GAVE_UP = "gave_up"
    TIMED_OUT = "timed_out"
    ENDED = "ended"
    """The experimenter ended the run during the question."""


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
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]


class Block(Model):
    condition: str
    """Empty in a study without conditions."""
    sources: list[str]
    seconds: float
    questions: list[str]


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
