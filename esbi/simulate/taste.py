"""What draws a simulated subject to one row rather than another."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import NormalDist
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
    term_sd: float = 0
    """The standard deviation of a row's own appeal for a question, which all subjects feel."""

    @classmethod
    def parse(
        cls, prefer: Iterable[str], sd: float, sources: Sequence[str], term_sd: float = 0
    ) -> Self:
        """From texts such as "HUM=4"."""
        odds: dict[str, float] = {}
        for text in prefer:
            source, factor = _preference(text, sources)
            if source in odds:
                raise EsbiError(f"--prefer names {source} twice.", "Give each source once.")
            odds[source] = factor
        check_spreads(sd, term_sd)
        if sd and not odds:
            remedy = f"Name one, as in --prefer {sources[0]}=1."
            raise EsbiError("--sd applies to the sources that --prefer names.", remedy)
        return cls(odds, sd, term_sd)

    def log_odds(self, rng: np.random.Generator) -> dict[str, float]:
        """One subject's liking for each preferred source."""
        return {s: rng.normal(math.log(odds), self.sd) for s, odds in sorted(self.prefer.items())}

    def own_appeal(self, rows: Sequence[Row], question: str, seed: int) -> list[float]:
        """In log-odds. It comes from the row's wording, whoever meets it and in whatever list."""
        if not self.term_sd:
            return [0] * len(rows)
        return [self.term_sd * _normal(f"{seed}\n{question}\n{r.head}\n{r.text}") for r in rows]


def check_spreads(sd: float, term_sd: float) -> None:
    for option, value in (("--sd", sd), ("--term-sd", term_sd)):
        if not 0 <= value <= MAX_SD:
            raise EsbiError(f"{option} cannot be {value:g}.", f"Give a number from 0 to {MAX_SD}.")


@lru_cache(maxsize=100_000)
def _normal(key: str) -> float:
    drawn = int.from_bytes(hashlib.sha256(key.encode()).digest()[:6])
    return NormalDist().inv_cdf((drawn + 0.5) / 2**48)


def _preference(text: str, sources: Sequence[str]) -> tuple[str, float]:
    source, odds = named_number("--prefer", text, sources, "source")
    if not 1 / MAX_ODDS <= odds <= MAX_ODDS:
        remedy = f"Write it as {sources[0]}=4, with odds from {1 / MAX_ODDS:f} to {MAX_ODDS:.0f}."
        raise EsbiError(f"--prefer “{text}” is not a source and its odds.", remedy)
    return source, odds


def named_number(option: str, text: str, names: Sequence[str], kind: str) -> tuple[str, float]:
    """From a text such as "HUM=4". The number is NaN if the text is not of that form."""
    name, _, number = (part.strip() for part in text.rpartition("="))
    try:
        value = float(number) if name else math.nan
    except ValueError:
        value = math.nan
    named = [name] if name in names else [n for n in names if n.casefold() == name.casefold()]
    if len(named) != 1 and not math.isnan(value):
        problem = f"{option} names “{name}”, which is not a {kind} of this study."
        raise EsbiError(problem, f"Choose from {', '.join(names)}.")
    return (named or [name])[0], value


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
