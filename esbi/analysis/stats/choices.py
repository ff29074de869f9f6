"""The choices frame: a row for each alternative of each choice. The choice model reads it.

    choice           a number shared by the alternatives of one click, which stand together
    subject          who clicked
    question         the question's id
    condition        the block's; empty in a study without conditions
    version          the study's, by number
    text             the row's wording
    head             whether it is a head row
    chosen           true for exactly one row of a choice
    position         log2 of its place, from 1, among the rows seen
    exact_match      1 if its content words are just those of the query
    query_match      the share of the query's content words that it holds
    question_match   1 if it holds any of the question's other content words
    further_matches  how many of those it holds beyond the first
    words            its length
    prepositions     how many it holds
    source:NAME      for each source, whether the term is in it; see `SeenRow.sources`

Words are compared by their stems. Make one frame of searches and another of Browse.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from esbi.core.words import PREPOSITIONS, content_stems, words

CONTROLS = ("position", "exact_match", "query_match", "question_match", "further_matches")
FORM = ("words", "prepositions")


class SeenRow(NamedTuple):
    text: str
    sources: tuple[str, ...]
    """For a head row, those of the bare noun listed under it; empty if there is none."""
    head: bool = False


class Click(NamedTuple):
    subject: str
    """What tells one person from another."""
    question: str
    """The question's id."""
    wording: str
    """The question's text."""
    query: str
    """Empty for Browse."""
    seen: Sequence[SeenRow]
    """In list order, the rows that had been on screen by the click, the clicked one included."""
    chosen: int
    """The clicked row's index in `seen`."""
    earlier: Collection[int] = ()
    """The indexes in `seen` of rows that were clicked before in this same list."""
    condition: str = ""
    version: int = 1


def source_column(source: str) -> str:
    return f"source:{source}"


def term_form(text: str) -> tuple[int, int]:
    """A term's words, as parted by spaces, and the prepositions among them."""
    parts = text.split()
    return len(parts), sum(" ".join(words(part)) in PREPOSITIONS for part in parts)


@lru_cache(maxsize=100_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(text))


@lru_cache(maxsize=100_000)
def _wording_predictors(text: str, query: str, question: str) -> tuple[float, ...]:
    held, sought = _stems(text), _stems(query)
    asked = len(held & _stems(question) - sought)
    return (
        bool(sought) and held == sought,
        len(held & sought) / max(len(sought), 1),
        min(asked, 1),
        max(asked - 1, 0),
        *term_form(text),
    )


def choices_frame(clicks: Iterable[Click], sources: Sequence[str]) -> pd.DataFrame:
    """The frame of the clicks that were choices, with every row's predictors.

    A row that was clicked earlier in the list is no longer an alternative, so a second click on
    it is no choice. Neither is a click with no alternative.
    """
    kept: list[Click] = []
    sizes: list[int] = []
    places: list[int] = []
    rows: list[SeenRow] = []
    values: list[tuple[float, ...]] = []
    for click in clicks:
        offered = [place for place in range(len(click.seen)) if place not in click.earlier]
        if click.chosen in click.earlier or len(offered) < 2:
            continue
        alternatives = [click.seen[place] for place in offered]
        kept.append(click)
        sizes.append(len(offered))
        places += offered
        rows += alternatives
        values += [_wording_predictors(r.text, click.query, click.wording) for r in alternatives]

    choice = np.repeat(np.arange(len(kept)), sizes)
    place = np.array(places, int)
    names = (*CONTROLS[1:], *FORM)
    return pd.DataFrame(
        {
            "choice": choice,
            "subject": pd.Categorical([click.subject for click in kept])[choice],
            "question": pd.Categorical([click.question for click in kept])[choice],
            "condition": pd.Categorical([click.condition for click in kept])[choice],
            "version": np.array([click.version for click in kept], int)[choice],
            "text": pd.Categorical([row.text for row in rows]),
            "head": np.array([row.head for row in rows], bool),
            "chosen": place == np.array([click.chosen for click in kept], int)[choice],
            "position": np.log2(place + 1),
            **dict(zip(names, np.array(values, float).reshape(-1, len(names)).T, strict=True)),
            **{
                source_column(source): np.array([source in row.sources for row in rows], bool)
                for source in sources
            },
        }
    )


def without_heads(choices: pd.DataFrame) -> pd.DataFrame:
    """No head rows, and none of the choices that fell on one."""
    on_head = choices["choice"][choices["head"] & choices["chosen"]]
    return choices[~choices["head"] & ~choices["choice"].isin(on_head)]


def heads_credited(choices: pd.DataFrame) -> pd.DataFrame:
    """A head row and its bare noun as one alternative, which counts as the term.

    A head row with no bare noun stays a head row.
    """
    has_noun = choices["head"] & choices.filter(regex=f"^{source_column('')}").any(axis=1)
    # The bare noun is listed right under its head row.
    same = choices[["choice", "text"]].eq(choices[["choice", "text"]].shift()).all(axis=1)
    noun = same & ~choices["head"] & has_noun.shift(fill_value=False)
    chosen = choices["chosen"] | (noun & choices["chosen"]).shift(-1, fill_value=False)
    return choices.assign(head=choices["head"] & ~has_noun, chosen=chosen)[~noun]
