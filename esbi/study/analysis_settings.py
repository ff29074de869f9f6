"""The [analysis] table of study.toml."""

from pydantic import Field

from esbi.core.protocol import Model


class AnalysisSettings(Model):
    seen_ms: float = Field(default=250, ge=0)
    correct_grade: int = Field(default=1, ge=1, le=2)
    """The worst grade that counts as a correct answer."""
