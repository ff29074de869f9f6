"""What subjects did, and what came of it."""

from functools import cache

import pandas as pd

from esbi.analysis.figures.values import (
    ANSWERED,
    ATTEMPT,
    Figures,
    has_source,
    mean,
    median,
    question_means,
    share,
)
from esbi.analysis.pooling import Pooled
from esbi.analysis.run_tables import UNFINISHED
from esbi.core.events import Outcome
from esbi.core.protocol import Condition
from esbi.coverage.terms import share_covered, terms

LONG_ABSENCE_SECONDS = 10
SMALL_PAGE = 1000, 500

_SIGNS = "absences", "unexplained_pastes", "gaps"


def overview(data: Pooled) -> Figures:
    runs, answers, searches = (data.tables[name] for name in ("runs", "answers", "searches"))
    outcomes = [*(outcome.value for outcome in Outcome), UNFINISHED]
    return {
        "runs": len(runs),
        "subjects": runs["person"].nunique(),
        "modes": runs["mode"].value_counts().to_dict(),
        "unfinished_runs": (~runs["finished"]).sum(),
        "runs_ended_early": (runs["ended_by"] != "").sum(),
        "attempts": len(answers),
        "outcomes": {outcome: (answers["outcome"] == outcome).sum() for outcome in outcomes},
        "searches": (~searches["browse"]).sum() + len(data.tables["text_searches"]),
        "browses": searches["browse"].sum(),
        "clicks": len(data.tables["clicks"]) + len(data.tables["links"]),
        "contexts": len(data.tables["contexts"]),
    }


def flagged(data: Pooled) -> list[Figures]:
    """Runs for the experimenter to look at. They count like any other until they are excluded."""
    runs = data.tables["runs"]
    signs = runs[list(_SIGNS)].assign(
        absences=runs["absences"].where(runs["absent_seconds"] >= LONG_ABSENCE_SECONDS, 0),
        small=(runs["least_width"] < SMALL_PAGE[0]) | (runs["least_height"] < SMALL_PAGE[1]),
    )
    shown = [
        "run",
        "subject",
        "front_end",
        *_SIGNS,
        "absent_seconds",
        "pastes",
        "pasted_characters",
    ]
    return runs[signs.any(axis=1)][[*shown, "least_width", "least_height"]].to_dict("records")


def usefulness(data: Pooled) -> Figures:
    """For each source, where its clicks led, how soon, and how much of the answer was there.

    Conditions are never pooled: a source that is shown alone gets the clicks that a rival would
    have taken. At the top is each source where it had most rivals.
    """
    coverage = _Coverage(data)
    each = {c.name: _usefulness_under(data, c, coverage) for c in data.conditions}
    widest = {source: found.name for source in data.sources if (found := data.widest(source))}
    return {
        "sources": {
            s: each[name]["sources"][s] | {"condition": name} for s, name in widest.items()
        },
        "head_rows": max(each.values(), key=lambda of: len(of["sources"]))["head_rows"],
        "conditions": each,
    }


def _usefulness_under(data: Pooled, condition: Condition, coverage: "_Coverage") -> Figures:
    answers, clicks, contexts = (
        data.under(condition, n) for n in ("answers", "clicks", "contexts")
    )
    # An answer may have come from a listed sentence as well as from a page.
    listed = clicks[clicks["found_in_list"].fillna(False)].assign(context=lambda c: c["click"])
    read = pd.concat([table[[*ATTEMPT, "context", "sources"]] for table in (contexts, listed)])
    last_read = read.sort_values("context").drop_duplicates(ATTEMPT, keep="last")
    timed = answers[answers["outcome"] == ANSWERED].merge(last_read)
    sources = {}
    for source in data.offered(condition):
        seconds = timed["seconds"][has_source(timed, source)]
        sources[source] = (
            _leads(clicks[has_source(clicks, source)])
            | {"answers": len(seconds), "median_seconds": median(seconds)}
            | coverage.of(contexts[has_source(contexts, source)])
        )
    return {"sources": sources, "head_rows": _leads(clicks[clicks["head"]])}


def _leads(clicks: pd.DataFrame) -> Figures:
    shares = "offered_answer", "reached_answer", "opened_answer"
    return {"clicks": clicks["offered_answer"].count()} | {n: mean(clicks[n]) for n in shares}


class _Coverage:
    def __init__(self, data: Pooled) -> None:
        lookups = {each.lookup.number: each.lookup for each in data.versions}
        self._terms = cache(lambda text: frozenset(terms(text)))
        self._references: dict[tuple[str, str], frozenset[str]] = {}
        asked = data.tables["answers"].merge(data.tables["runs"][["run", "answer_key"]])
        columns = asked[[*ATTEMPT, "version", "answer_key", "asked_as"]]
        for run, question, version, key, asked_as in columns.itertuples(index=False):
            self._references[run, question] = lookups[version].asked(key)[asked_as].terms

        @cache
        def page_terms(version: int, page: int) -> frozenset[str]:
            book = lookups[version].build.book
            return self._terms(book.page_text(page))

        self._pages: dict[tuple[str, int], list[frozenset[str]]] = {}
        pages = data.tables["pages"][["run", "context", "version", "position"]]
        for run, context, version, page in pages.itertuples(index=False):
            self._pages.setdefault((run, context), []).append(page_terms(version, page))

    def of(self, contexts: pd.DataFrame) -> Figures:
        """Means over these contexts, and over attempts of all that each found by way of them."""
        singly = []
        found: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
        columns = contexts[[*ATTEMPT, "context", "sentence"]]
        for run, question, context, sentence in columns.itertuples(index=False):
            if wanted := self._references[run, question]:
                in_sentences, on_pages = found.setdefault((run, question), (set(), set()))
                singly.append(share_covered(wanted, self._terms(sentence)))
                in_sentences |= wanted & self._terms(sentence)
                on_pages |= in_sentences
                on_pages.update(*(wanted & page for page in self._pages[run, context]))
        shares = pd.DataFrame(
            [[share_covered(self._references[key], each) for each in found[key]] for key in found],
            columns=["sentences", "pages"],
        )
        return {
            "contexts": len(singly),
            "context_coverage": share(sum(singly), len(singly)),
            "attempt_coverage": mean(shares["sentences"]),
            "page_coverage": mean(shares["pages"]),
        }


def searches(data: Pooled) -> Figures:
    of_text = data.tables["text_searches"].rename(columns={"found": "terms"})
    columns = ["run", "condition", "question", "text", "terms"]
    typed = pd.concat([data.tables["searches"].query("~browse")[columns], of_text[columns]])
    typed = typed.merge(data.tables["runs"][["run", "person"]])
    each = {
        c.name: _searches(typed[typed["condition"] == c.name])
        for c in data.conditions
        if c.interface != "printed"
    }
    return (each.get("") or _searches(typed)) | {"conditions": each}


def _searches(typed: pd.DataFrame) -> Figures:
    empty = typed[typed["terms"] == 0]
    texts = [" ".join(text.casefold().split()) for text in empty["text"]]
    unfound = [
        {
            "text": text,
            "searches": len(rows),
            "subjects": rows["person"].nunique(),
            "questions": sorted(set(rows["question"])),
        }
        for text, rows in empty.assign(text=texts).groupby("text")
    ]
    return {
        "searches": len(typed),
        "found_nothing": len(empty),
        "share_found_nothing": share(len(empty), len(typed)),
        "not_found": sorted(unfound, key=lambda each: (-each["subjects"], -each["searches"])),
    }


def unread_answers(data: Pooled) -> Figures:
    """Answers handed in with no context opened."""
    answers = data.tables["answers"]
    answered = answers[answers["outcome"] == ANSWERED]
    unread = answered[answered["contexts"] == 0]
    return {
        "answered": len(answered),
        "no_context": len(unread),
        "found_in_list": unread["reached_answer"].sum(),
        "no_click": (unread["clicks"] == 0).sum(),
        "answers": unread[["subject", "question", "answer", "clicks", "grade"]].to_dict("records"),
    }


def questions(data: Pooled) -> list[Figures]:
    answers = data.tables["answers"].assign(answered=lambda table: table["outcome"] == ANSWERED)
    means = question_means(answers, ["answered", "reached_answer", "difficulty", "rating", "grade"])
    attempts = dict(iter(answers.groupby("question")))
    latest = data.tables["questions"].groupby("question", sort=False)["text"].last()
    return [
        {
            "id": question,
            "text": text,
            "attempts": len(rows),
            "median_seconds": median(rows["seconds"][rows["answered"]]),
            **means.loc[question].to_dict(),
            "answered_by_condition": rows.groupby("condition")["answered"].mean().to_dict(),
        }
        for question, text in latest.items()
        if (rows := attempts.get(question)) is not None
    ]
