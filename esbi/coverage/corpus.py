"""A corpus: reference answers, each with its source documents and summaries of them."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

FULL, IDEAL, RANDOM = "full", "ideal", "random"


class SourceDocument(NamedTuple):
    text: str
    summary: str = ""
    """A person's summary of this document alone."""


@dataclass
class Record:
    id: str
    reference: str
    file: Path
    line: int | None
    sources: list[SourceDocument] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """The given kinds of text, by name."""
    grade: float | None = None


@dataclass
class Corpus:
    records: list[Record] = field(default_factory=list)
    omissions: Counter[str] = field(default_factory=Counter)
    """What could not be scored, counted by reason."""
