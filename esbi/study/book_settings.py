"""The [book] table of study.toml."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from esbi.core.protocol import Model

DEFAULT_PIPELINE = "en_core_web_sm"

_Place = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
"""A page's label or words of the book; empty to leave it to ESBI."""


class BookSettings(Model):
    file: str = Field(min_length=1)
    index: str = ""
    """A separate index file; empty for the book's own."""
    pipeline: str = DEFAULT_PIPELINE
    body_starts: _Place = ""
    body_ends: _Place = ""
    index_starts: _Place = ""
    index_ends: _Place = ""
    order: list[str] = []
    """The files of a folder that are read, in order; empty to leave that to ESBI."""
    accept: list[str] = []
    """The audit's findings that the experimenter has looked at and accepts."""
