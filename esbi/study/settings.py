"""The keys of study.toml, with their defaults and limits."""

from pydantic import Field

from esbi.core.protocol import Model, Protocol
from esbi.study.analysis_settings import AnalysisSettings
from esbi.study.book_settings import BookSettings
from esbi.study.plan_settings import PlanSettings
from esbi.study.term_settings import TermSettings
from esbi.study.web_settings import WebSettings


class QuestionSettings(Model):
    file: str = Field(default="questions.csv", min_length=1)
    set: str = ""
    """The named set that subjects get; empty for every question."""
    order_key: str = ""
    """Mixed into people's random orders. It is outside the protocol, which is published."""


class Settings(Model):
    title: str = ""
    book: BookSettings
    terms: TermSettings = TermSettings()
    questions: QuestionSettings = QuestionSettings()
    protocol: Protocol = Protocol()
    web: WebSettings = WebSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    plan: PlanSettings = PlanSettings()
    source_notes: dict[str, str] = {}
    """How a source's terms were made. Apart from [terms], so that a note needs no new build."""
