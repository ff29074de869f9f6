"""What subjects are asked to do: the questions and the rules of a run."""

import math
import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_AS_TEXTS = BeforeValidator(
    lambda value: [str(each) for each in (value if isinstance(value, list) else [value])]
)
_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")

Interface = Literal["terms", "printed", "fulltext"]
QUESTIONNAIRES = "before", "after_block", "after"
"""Each is a setting of the protocol, and a stage of a run."""


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Question(Model):
    id: str
    question: str
    answer: str = ""
    pages: str = ""
    """Where the answer is, as typed: "72-74, 80"."""
    difficulty: float | None = None
    """The experimenter's rating, from 1 (very easy) to 5."""
    seconds: float | None = None
    """A time limit that overrides the protocol's."""
    set: str = ""
    passage: str = ""
    """The book's own words that answer it, which place it more exactly than `pages`."""
    extra: dict[str, str] = {}
    """Columns of the question file that ESBI does not use, kept for saving it again."""

    def without_key(self) -> "Question":
        """Only what a subject may see."""
        return Question(id=self.id, question=self.question, seconds=self.seconds, set=self.set)


def ticked(answer: str) -> list[str]:
    """A multiple choice is answered with one option a line."""
    return answer.split("\n") if answer else []


class Item(Model):
    """One item of a questionnaire."""

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    kind: Annotated[Literal["scale", "choice", "multiple", "number", "text"], ANY_CASE] = "scale"
    points: int = Field(default=5, ge=2, le=11)
    options: list[str] = []
    """The choices; for a scale, the labels of its two ends."""
    required: bool = False
    least: float | None = None
    most: float | None = None
    """The limits of a number."""
    admit: Annotated[list[str], _AS_TEXTS] = []
    """For screening, the answers that let a subject go on; empty for any."""
    correct: Annotated[list[str], _AS_TEXTS] = []
    """For an attention check, the right answers; for a multiple choice, all that must be ticked."""

    @property
    def answers(self) -> list[str] | None:
        """All that it can be answered with; None for a number or free text."""
        if self.kind == "scale":
            return [str(point + 1) for point in range(self.points)]
        return self.options if self.kind in ("choice", "multiple") else None

    def tidied(self, answer: str) -> str:
        """As it is stored: a number with a decimal point, and ticks in the options' order."""
        if self.kind == "multiple" and set(ticked(answer)) <= set(self.options):
            return "\n".join(option for option in self.options if option in ticked(answer))
        if self.kind == "number":
            # "1,000" could be either, and is asked for again.
            return re.sub(r",(?=\d{1,2}$)", ".", answer.strip())
        return answer.strip() if self.kind == "text" else answer

    def takes(self, answer: str) -> bool:
        if not answer:
            return not (self.required or self.admit or self.correct)
        if self.kind == "number":
            number = float(answer) if _NUMBER.fullmatch(answer) else math.nan
            least = -math.inf if self.least is None else self.least
            return least <= number <= (math.inf if self.most is None else self.most)
        given = ticked(answer) if self.kind == "multiple" else [answer]
        return self.answers is None or set(given) <= set(self.answers)

    def admits(self, answer: str) -> bool:
        return not self.admit or not set(ticked(answer)).isdisjoint(self.admit)

    def is_right(self, answer: str) -> bool | None:
        """None if this is no attention check."""
        if not self.correct:
            return None
        if self.kind == "multiple":
            return set(ticked(answer)) == set(self.correct)
        if self.kind == "number":
            return bool(answer) and float(answer) in map(float, self.correct)
        return answer.casefold() in map(str.casefold, self.correct)

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if self.kind in ("choice", "multiple") and len(self.options) < 2:
            raise ValueError("A choice needs two or more options")
        if self.kind == "multiple" and any("\n" in option for option in self.options):
            raise ValueError("An option must be one line")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise ValueError("Its least is more than its most")
        if strange := [answer for answer in self.admit if answer not in (self.answers or [])]:
            raise ValueError(f"“{strange[0]}” is admitted, but is not among the item's choices")
        if strange := [answer for answer in self.correct if not self.takes(answer)]:
            raise ValueError(f"“{strange[0]}” is called correct, but cannot be given as the answer")
        return self


class Condition(Model):
    name: str = Field(min_length=1)
    sources: list[str] = []
    minutes: float | None = Field(default=None, gt=0)
    """This block's time; by default an equal share of the run's."""
    interface: Annotated[Interface, ANY_CASE] = "terms"

    @model_validator(mode="after")
    def _has_its_sources(self) -> Self:
        if self.interface == "fulltext" and self.sources:
            raise ValueError("A search of the text takes no sources")
        if self.interface == "printed" and len(self.sources) != 1:
            raise ValueError("An index as printed needs exactly one source")
        if self.interface == "terms" and not self.sources:
            raise ValueError("It has no sources")
        return self


def instructions_setting(interface: Interface) -> str:
    return "instructions" if interface == "terms" else f"{interface}_instructions"


class Protocol(Model):
    minutes: float = Field(default=60, gt=0)
    question_seconds: float = Field(default=0, ge=0)
    """0 for no limit."""
    neighbour_pages: int = Field(default=1, ge=0)
    order: Annotated[Literal["random", "fixed", "latin"], ANY_CASE] = "random"
    seed: int = 0
    design: Annotated[Literal["between", "within"], ANY_CASE] = "between"
    conditions: list[Condition] = []
    consent: str = ""
    instructions: str = ""
    debriefing: str = ""
    """These three are Markdown; empty for ESBI's own text."""
    training_question: str = ""
    """Empty for one made from the term list."""
    before: list[Item] = []
    after: list[Item] = []
    after_block: list[Item] = []
    consent_statements: list[Annotated[str, Field(pattern=r"^[^\n]+$")]] = []
    """Each must be ticked."""
    printed_instructions: str = ""
    fulltext_instructions: str = ""
    show_progress: bool = False
    """Whether subjects see how many questions there are."""
    messages: dict[str, str] = {}
    """The study's own wording for any of ESBI's messages to subjects."""

    @property
    def interfaces(self) -> set[Interface]:
        return {condition.interface for condition in self.conditions} or {"terms"}

    def instructions_for(self, interface: Interface) -> str:
        return getattr(self, instructions_setting(interface))

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [condition.name for condition in self.conditions]
        for group in (
            names,
            *([item.id for item in getattr(self, when)] for when in QUESTIONNAIRES),
        ):
            if repeated := [name for name in group if group.count(name) > 1]:
                raise ValueError(f"“{repeated[0]}” is used twice")
        if any(item.admit for item in self.after + self.after_block):
            raise ValueError("Only an item before the questions can screen subjects out")
        return self
