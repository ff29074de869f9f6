"""What draws a simulated subject to one row rather than another."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from esbi.core.errors import EsbiError
from esbi.core.words import content_stems

MAX_ODDS = 1e6
MAX_SD = 5

# In log-odds. They are plausible, and were not measured on people.
_TWICE_AS_FAR_DOWN = -0.35
_READS_AS_THE_QUERY = 0.5
_HOLDS_THE_QUERY = 0.7
_A_WORD_OF_THE_QUESTION = 1.0
_HEAD_ROW = -0.5


class Row(NamedTuple):
    text: str
    sources: tuple[str, ...]
    """Empty for a head row."""
    head: bool


@dataclass(frozen=True)
class Taste:
    """How simulated subjects regard the sources. By default they are blind to them."""

    prefer: Mapping[str, float] = field(default_factory=dict)
    """For a source, the factor by which the median subject multiplies the odds of its rows."""
    sd: float = 0
    """The standard deviation between subjects of the log of each of those factors."""

    @classmethod
    def parse(cls, prefer: Iterable[str], sd: float, sources: Sequence[str]) -> Self:
        """From texts such as "HUM=4"."""
        odds: dict[str, float] = {}
        for text in prefer:
            source, factor = _preference(text, sources)
            if source in odds:
                raise EsbiError(f"--prefer names {source} twice.", "Give each source once.")
            odds[source] = factor
        if not 0 <= sd <= MAX_SD:
            raise EsbiError(f"--sd cannot be {sd:g}.", f"Give a number from 0 to {MAX_SD}.")
        if sd and not odds:
            remedy = f"Name one, as in --prefer {sources[0]}=1."
            raise EsbiError("--sd applies to the sources that --prefer names.", remedy)
        return cls(odds, sd)

    def log_odds(self, rng: np.random.Generator) -> dict[str, float]:
        """One subject's liking for each preferred source."""
        return {s: rng.normal(math.log(odds), self.sd) for s, odds in sorted(self.prefer.items())}


def _preference(text: str, sources: Sequence[str]) -> tuple[str, float]:
    name, _, number = (part.strip() for part in text.rpartition("="))
    try:
        odds = float(number)
    except ValueError:
        odds = math.nan
    if not (name and 1 / MAX_ODDS <= odds <= MAX_ODDS):
        remedy = f"Write it as {sources[0]}=4, with odds from {1 / MAX_ODDS:f} to {MAX_ODDS:.0f}."
        raise EsbiError(f"--prefer “{text}” is not a source and its odds.", remedy)
    named = [name] if name in sources else [s for s in sources if s.casefold() == name.casefold()]
    if len(named) != 1:
        problem = f"--prefer names “{name}”, which is not a source of this study."
        raise EsbiError(problem, f"Choose from {', '.join(sources)}.")
    return named[0], odds


@lru_cache(maxsize=100_000)
def topics(text: str) -> frozenset[str]:
    return frozenset(content_stems(text))


def blind_appeal(rows: Sequence[Row], query: str, question: str) -> NDArray[np.float64]:
    """The log-odds of each seen row, from its place and its wording alone."""
    sought = topics(query)
    asked = topics(question) - sought
    wording = [
        _READS_AS_THE_QUERY * (bool(sought) and held == sought)
        + _HOLDS_THE_QUERY * len(held & sought) / max(len(sought), 1)
        + _A_WORD_OF_THE_QUESTION * len(held & asked)
        + _HEAD_ROW * row.head
        for row, held in ((row, topics(row.text)) for row in rows)
    ]
    return np.array(wording) + _TWICE_AS_FAR_DOWN * np.log2(np.arange(len(rows)) + 1)
