"""The [plan] table of study.toml: what is declared before any subject takes part."""

from typing import Annotated

from pydantic import Field, field_validator

from esbi.core.events import FrontEnd
from esbi.core.protocol import ANY_CASE, QUESTIONNAIRES, Model, Protocol

PREFERENCE = "preference"
PREFERENCE_LABEL = "Odds of choosing one source's term over another's"
NUMERIC = ("scale", "number")
"""The kinds of item that conditions can be compared on."""
MEASURES = {
    "correct": "Share of attempts correct",
    "seconds_to_correct": "Seconds to a correct answer",
    "gave_up": "Share of attempts given up",
    "rating": "Difficulty rating (1 is very easy)",
    "answers": "Questions answered",
    "answered": "Share of attempts answered",
    "seconds": "Seconds to an answer",
    "reached_answer": "Share that reached the answer",
    "grade": "Grade (1 is very accurate)",
    "searches": "Searches per question",
    "clicks": "Clicks per question",
}
"""What conditions are compared on."""


def item_outcome(when: str, item: str) -> str:
    return f"{when}.{item}"


def outcomes(protocol: Protocol) -> dict[str, str]:
    """All that a plan may name, with their labels."""
    # Within subjects, only what follows a block belongs to one condition.
    stages = ["after_block"] if protocol.design == "within" else QUESTIONNAIRES[1:]
    items = {
        item_outcome(when, item.id): item.text
        for when in stages
        for item in getattr(protocol, when)
        if item.kind in NUMERIC and not item.correct
    }
    return {PREFERENCE: PREFERENCE_LABEL} | MEASURES | items


class ExclusionRules(Model):
    """0 is no rule."""

    failed_checks: int = Field(default=0, ge=0)
    """Exclude whoever fails this many attention checks, or more."""
    unfinished: bool = False
    least_answers: int = Field(default=0, ge=0)
    least_seconds: float = Field(default=0, ge=0)
    """Of a subject's median time on a question."""


class PlanSettings(Model):
    hypothesis: str = ""
    outcome: str = ""
    """One of `outcomes`; an item may be named by its id alone."""
    compare: list[str] = []
    """Two sources or two conditions; empty for every pair."""
    subjects: int = Field(default=0, ge=0)
    size_reason: str = ""
    front_end: Annotated[FrontEnd, ANY_CASE] = FrontEnd.WINDOW
    exclude: ExclusionRules = ExclusionRules()

    def outcome_in(self, protocol: Protocol) -> str:
        """As `outcomes` spells it, if it is there."""
        wanted = self.outcome.casefold()
        names = (
            n
            for n in outcomes(protocol)
            if wanted in (n.casefold(), n.casefold().partition(".")[2] or n)
        )
        return next(names, self.outcome)

    @field_validator("outcome")
    @classmethod
    def _as_spelled_here(cls, outcome: str) -> str:
        name = "_".join(outcome.lower().split())
        return name if name in (PREFERENCE, *MEASURES) else outcome.strip()

    @field_validator("compare")
    @classmethod
    def _is_a_pair(cls, names: list[str]) -> list[str]:
        if names and (len(names) != 2 or names[0] == names[1]):
            raise ValueError("Name two different sources or conditions, or none for every pair")
        return names
