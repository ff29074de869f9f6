"""What subjects are asked to do: the questions and the rules of a run."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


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


class Item(Model):
    """One item of a questionnaire."""

    id: str = Field(min_length=1)
    text: str = Field(min_length=1)
    kind: Annotated[Literal["scale", "choice", "text"], ANY_CASE] = "scale"
    points: int = Field(default=5, ge=2, le=11)
    options: list[str] = []
    """The choices; for a scale, the labels of its two ends."""
    required: bool = False
    admit: list[str] = []
    """For screening, the answers that let a subject go on; empty for any."""

    @property
    def answers(self) -> list[str] | None:
        """All that it can be answered with; None for free text."""
        if self.kind == "scale":
            return [str(point + 1) for point in range(self.points)]
        return self.options if self.kind == "choice" else None

    def takes(self, answer: str) -> bool:
        if not answer:
            return not (self.required or self.admit)
        return self.answers is None or answer in self.answers

    @model_validator(mode="after")
    def _has_options(self) -> Self:
        if self.kind == "choice" and len(self.options) < 2:
            raise ValueError("A choice needs two or more options")
        if strange := [answer for answer in self.admit if answer not in (self.answers or [])]:
            raise ValueError(f"“{strange[0]}” is admitted, but is not among the item's choices")
        return self


class Condition(Model):
    name: str = Field(min_length=1)
    sources: list[str] = Field(min_length=1)
    minutes: float | None = Field(default=None, gt=0)
    """This block's time; by default an equal share of the run's."""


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
    show_progress: bool = False
    """Whether subjects see how many questions there are."""
    messages: dict[str, str] = {}
    """The study's own wording for any of ESBI's messages to subjects."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [condition.name for condition in self.conditions]
        for group in (names, [item.id for item in self.before], [item.id for item in self.after]):
            if repeated := [name for name in group if group.count(name) > 1]:
                raise ValueError(f"“{repeated[0]}” is used twice")
        if any(item.admit for item in self.after):
            raise ValueError("Only an item before the questions can screen subjects out")
        return self
