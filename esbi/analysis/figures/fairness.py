"""What in the list itself may have favoured a source: unreviewed wording, and tell-tale form."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from esbi.analysis.figures.values import Figures, share
from esbi.core.build import Build
from esbi.core.words import PREPOSITIONS

_SIGN = re.compile(r"[^\w\s'-]|_")
_MOST_WORDS = 6
_FEWEST_TERMS = 10


def unreviewed(build: Build, clicked: pd.Series) -> Figures | None:
    """`clicked` has each click's term, missing for a head row. None if the build cannot say."""
    if build.unreviewed is None:
        return None
    terms = clicked.dropna()
    doubtful = terms[terms.isin(build.unreviewed)]
    return {
        "terms": len(build.unreviewed),
        "clicked_terms": terms.nunique(),
        "clicked_unreviewed": doubtful.nunique(),
        "clicks": len(terms),
        "clicks_unreviewed": len(doubtful),
    }


def form_guesses(build: Build) -> Figures:
    """For each source, how well a term's form tells its own terms from all that it lacks.

    Terms that it shares with another source are left out, since they favour neither.
    """
    forms = [_form(term.text) for term in build.terms]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    classes = np.array([numbers[form] for form in forms], int)
    marked = np.array([preposition or sign for _, preposition, sign, _ in forms], bool)
    alone = np.array([len(term.ranks) == 1 for term in build.terms], bool)
    figures = {}
    for source in build.sources:
        has = np.array([source in term.ranks for term in build.terms], bool)
        own, others = has & alone, ~has
        figures[source] = {
            "own_terms": int(own.sum()),
            "other_terms": int(others.sum()),
            "own_marked": share(marked[own].sum(), own.sum()),
            "others_marked": share(marked[others].sum(), others.sum()),
            "accuracy": _balanced_accuracy([classes[own], classes[others]], len(numbers)),
        }
    return figures


def _form(text: str) -> tuple[int, bool, bool, bool]:
    """Its length in words, and whether it has a preposition, a sign and a capital."""
    words = text.lower().split()
    preposition = not PREPOSITIONS.isdisjoint(words)
    return min(len(words), _MOST_WORDS), preposition, bool(_SIGN.search(text)), text != text.lower()


def _balanced_accuracy(groups: Sequence[NDArray[np.int_]], forms: int) -> float | None:
    """Each term is put in the group where its form is commoner, not counting the term itself."""
    if min(map(len, groups)) < _FEWEST_TERMS:
        return None
    counts = [np.bincount(group, minlength=forms) for group in groups]
    right = []
    for own, other in (counts, counts[::-1]):
        lead = (own - 1) * other.sum() - other * (own.sum() - 1)
        right.append(np.average((np.sign(lead) + 1) / 2, weights=own))
    return float(np.mean(right))
