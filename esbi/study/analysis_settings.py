"""The [analysis] table of study.toml."""

from pydantic import Field

from esbi.core.protocol import Model


class AnalysisSettings(Model):
    seen_ms: float = Field(default=250, ge=0)
