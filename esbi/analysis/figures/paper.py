"""What Wacholder and Song (2003) report. Terms are counted by type."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from esbi.analysis.figures.values import ATTEMPT, Figures, has_source, mean, pair_key, share
from esbi.analysis.stats.agreement import agreement
from esbi.analysis.stats.classical import (
    loglinear_independence,
    rank_correlation,
    selection_test,
    two_sample_t,
)
from esbi.analysis.stats.results import TooLittleData
from esbi.analysis.tables import VersionData
from esbi.core.build import Build, Ints
from esbi.search.query import Query, term_words
from esbi.search.word_array import WordArray
from esbi.study.grades import SCALE

FORM_MEASURES = ("words", "prepositions", "content_words")

_NO_SEARCH_WORDS = TooLittleData("No search word matched a term.")


def _membership(terms: pd.DataFrame, sources: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame({source: has_source(terms, source) for source in sources})


def overlaps(data: VersionData) -> Figures:
    """For each source, how many of its terms are in each source, and in no other."""
    member = _membership(data.tables["terms"], data.lookup.build.sources)
    alone = member.sum(axis=1) == 1
    return {
        source: {"also_in": member[inside].sum().to_dict(), "alone": (inside & alone).sum()}
        for source, inside in member.items()
    }


def pools(data: VersionData) -> list[Figures]:
    """The paper's tables for each condition, since each has its own pool of terms."""
    lookup, tables = data.lookup, data.tables
    conditions = {each.name: each.sources for each in lookup.version.protocol.conditions}
    finder = WordMatcher(lookup.build)
    results = []
    for condition, offered in (conditions or {"": lookup.build.sources}).items():
        if conditions and condition not in set(tables["answers"]["condition"]):
            continue
        sources = [source for source in lookup.build.sources if source in offered]
        terms = tables["terms"].iloc[lookup.listing.terms_of(sources)]
        clicks, searches = (
            table[table["condition"] == condition]
            for table in (tables["clicks"], tables["searches"])
        )
        member, selected = _membership(terms, sources), terms["term"].isin(clicks["term"].dropna())
        matches = (finder.matching(*word) for word in _search_words(searches))
        results.append(
            {"condition": condition}
            | selection(member, selected, matches)
            | {"form": _form(terms, member, selected)}
        )
    return results


class WordMatcher:
    """Finds a word's terms as a search does, without the cost of indexing a log's build."""

    def __init__(self, build: Build) -> None:
        by_word = defaultdict(list)
        for number, term in enumerate(build.terms):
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


def difficulty(data: VersionData) -> Figures:
    """Over the questions, the experimenter's rating against the subjects' mean."""
    answers = data.tables["answers"]
    ratings = answers[["difficulty", "rating"]].astype(float).groupby(answers["question"]).mean()
    if ratings["difficulty"].isna().all():
        unrated = "The questions have no difficulty from the experimenter to compare with."
        return {"correlation": TooLittleData(unrated)}
    return {"correlation": rank_correlation(ratings["difficulty"], ratings["rating"])}


def accuracy(data: VersionData) -> Figures:
    """The terms selected for graded answers, by source and by the answer's grade."""
    answers, clicks, marks = (data.tables[name] for name in ("answers", "clicks", "grades"))
    graded = answers.dropna(subset="grade")
    selected = clicks[~clicks["head"]].drop_duplicates([*ATTEMPT, "term"])
    selected = selected.merge(graded[[*ATTEMPT, "grade"]])

    def by_grade(rows: pd.DataFrame) -> dict[int, int]:
        return {grade: int((rows["grade"] == grade).sum()) for grade in SCALE}

    sources = data.lookup.build.sources
    counts = {source: by_grade(selected[has_source(selected, source)]) for source in sources}
    by_grader = marks.pivot(index=ATTEMPT, columns="grader", values="grade").astype(float)
    return {
        "graded": len(graded),
        "grades": by_grade(graded),
        "sources": counts,
        "test": loglinear_independence([list(row.values()) for row in counts.values()])
        if len(graded)
        else TooLittleData("No answer has been graded."),
        "graders": by_grader.count().to_dict(),
        "agreement": agreement(by_grader),
    }
