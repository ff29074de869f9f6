"""The [book] table of study.toml."""

from pydantic import Field

from esbi.core.protocol import Model

DEFAULT_PIPELINE = "en_core_web_sm"


class BookSettings(Model):
    file: str = Field(min_length=1)
    index: str = ""
    """A separate index file; empty for the book's own."""
    pipeline: str = DEFAULT_PIPELINE
