"""What Wacholder and Song (2003) report. Terms are counted by type."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from esbi.analysis.figures.values import (
    ATTEMPT,
    Figures,
    has_source,
    mean,
    pair_key,
    question_means,
    share,
)
from esbi.analysis.pooling import Pooled
from esbi.analysis.stats.agreement import agreement
from esbi.analysis.stats.classical import (
    loglinear_independence,
    rank_correlation,
    selection_test,
    two_sample_t,
)
from esbi.analysis.stats.results import TooLittleData
from esbi.core.build import Ints, Term
from esbi.core.protocol import Condition
from esbi.search.query import Query, term_words
from esbi.search.word_array import WordArray
from esbi.study.grades import SCALE

FORM_MEASURES = ("words", "prepositions", "content_words")

_NO_SEARCH_WORDS = TooLittleData("No search word matched a term.")


def _membership(terms: pd.DataFrame, sources: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame({source: has_source(terms, source) for source in sources})


def overlaps(data: Pooled) -> Figures:
    """For each source, how many of its terms are in each source, and in no other."""
    member = _membership(data.tables["terms"], data.sources)
    alone = member.sum(axis=1) == 1
    return {
        source: {"also_in": member[inside].sum().to_dict(), "alone": (inside & alone).sum()}
        for source, inside in member.items()
    }


def pools(data: Pooled) -> list[Figures]:
    """The paper's tables for each condition, since each has its own pool of terms."""
    finder = WordMatcher(data.terms)
    results = []
    for condition in data.conditions:
        if not (sources := data.offered(condition)):
            continue
        terms = data.tables["terms"][_membership(data.tables["terms"], sources).any(axis=1)]
        clicks, searches = (data.under(condition, name) for name in ("clicks", "searches"))
        member, selected = _membership(terms, sources), terms["term"].isin(clicks["term"].dropna())
        matches = (finder.matching(*word) for word in _search_words(searches))
        results.append(
            {"condition": condition.name}
            | selection(member, selected, matches)
            | {"form": _form(terms, member, selected)}
        )
    return results


class WordMatcher:
    """Finds a word's terms as a search does, without the cost of indexing a log's build."""

    def __init__(self, terms: Sequence[Term]) -> None:
        by_word = defaultdict(list)
        for number, term in enumerate(terms):
            for word in term_words(term):
                by_word[word.lower()].append(number)
        self._lexicon, self._terms = WordArray(list(by_word)), list(by_word.values())

    def matching(self, word: str, substring: bool) -> Ints:
        found = np.flatnonzero(self._lexicon.holding(word, whole=not substring))
        return np.unique(np.array([term for at in found for term in self._terms[at]], int))


def _search_words(searches: pd.DataFrame) -> list[tuple[str, bool]]:
    """Each distinct word, with whether it was sought as part of a word."""
    typed = set(zip(searches["text"], searches["substring"], strict=True))
    return sorted({(word, substring) for text, substring in typed for word in Query(text).words()})


def selection(member: pd.DataFrame, selected: pd.Series, matches: Iterable[Ints]) -> Figures:
    """`member` has the pool's terms by sources; `matches`, the terms of each search word."""
    in_source = member.to_numpy(bool)
    positions = (member.index.get_indexer(pd.Index(terms)) for terms in matches)
    by_word = [in_source[at[at >= 0]].mean(axis=0) for at in positions if (at >= 0).any()]
    exposure = dict(zip(member, np.mean(by_word, axis=0), strict=True)) if by_word else {}
    chosen, pool = member[selected], member.mean().fillna(0).to_dict()

    def test(first: str, second: str, expected: dict[str, float]) -> object:
        both = (chosen[first] & chosen[second]).sum()
        counts = len(chosen), chosen[first].sum(), chosen[second].sum(), both
        return selection_test(*counts, expected[first], expected[second])

    return {
        "pool": len(member),
        "selected": len(chosen),
        "search_words": len(by_word),
        "sources": {
            source: {
                "terms": member[source].sum(),
                "share_of_pool": pool[source],
                "selected": chosen[source].sum(),
                "share_selected": share(chosen[source].sum(), member[source].sum()),
                "share_of_selected": share(chosen[source].sum(), len(chosen)),
                "share_of_exposure": exposure.get(source),
            }
            for source in member
        },
        "tests": {
            pair_key(a, b): {
                "selected_in_both": (chosen[a] & chosen[b]).sum(),
                "by_pool": test(a, b, pool),
                "by_exposure": test(a, b, exposure) if exposure else _NO_SEARCH_WORDS,
            }
            for a, b in combinations(member, 2)
        },
    }


def _form(terms: pd.DataFrame, member: pd.DataFrame, selected: pd.Series) -> Figures:
    def means(among: pd.Series) -> Figures:
        return {"terms": among.sum()} | {name: mean(terms[name][among]) for name in FORM_MEASURES}

    def tests(first: pd.Series, second: pd.Series) -> Figures:
        return {
            name: two_sample_t(terms[name][first], terms[name][second]) for name in FORM_MEASURES
        }

    return {
        "sources": {source: means(inside) for source, inside in member.items()},
        "selected": means(selected),
        "not_selected": means(~selected),
        "tests": {pair_key(a, b): tests(member[a], member[b]) for a, b in combinations(member, 2)},
        "selected_against_not": tests(selected, ~selected),
    }


def difficulty(data: Pooled) -> Figures:
    """Over the questions, the experimenter's rating against the subjects' mean."""
    answers = data.tables["answers"]
    ratings = question_means(answers, ["difficulty", "rating"])
    if ratings["difficulty"].isna().all():
        unrated = "The questions have no difficulty from the experimenter to compare with."
        return {"correlation": TooLittleData(unrated)}
    return {"correlation": rank_correlation(ratings["difficulty"], ratings["rating"])}


def accuracy(data: Pooled) -> Figures:
    """The terms selected for graded answers, by source and by the answer's grade.

    Each condition has its own table. At the top are each source's row where it had most rivals,
    and the test of the condition that shows most sources.
    """
    graded = data.tables["answers"].dropna(subset="grade")
    each = {condition.name: _accuracy_under(data, condition) for condition in data.conditions}
    widest = {source: found.name for source in data.sources if (found := data.widest(source))}
    marks = data.tables["grades"].pivot(index=ATTEMPT, columns="grader", values="grade")
    return {
        "graded": len(graded),
        "grades": _by_grade(graded),
        "sources": {source: each[name]["sources"][source] for source, name in widest.items()},
        "test": max(each.values(), key=lambda of: len(of["sources"]))["test"],
        "conditions": each,
        "graders": marks.count().to_dict(),
        "agreement": agreement(marks.astype(float)),
    }


def _accuracy_under(data: Pooled, condition: Condition) -> Figures:
    graded, clicks = data.under(condition, "answers").dropna(subset="grade"), data.tables["clicks"]
    selected = clicks[~clicks["head"]].drop_duplicates([*ATTEMPT, "term"])
    selected = selected.merge(graded[[*ATTEMPT, "grade"]])
    counts = {s: _by_grade(selected[has_source(selected, s)]) for s in data.offered(condition)}
    return {
        "grades": _by_grade(graded),
        "sources": counts,
        "test": loglinear_independence([list(row.values()) for row in counts.values()])
        if len(graded)
        else TooLittleData("No answer has been graded."),
    }


def _by_grade(rows: pd.DataFrame) -> dict[int, int]:
    return {grade: int((rows["grade"] == grade).sum()) for grade in SCALE}
