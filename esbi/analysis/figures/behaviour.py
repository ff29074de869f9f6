"""What subjects did, and what came of it."""

from functools import cache
from itertools import combinations

import pandas as pd

from esbi.analysis.figures.values import ATTEMPT, Figures, has_source, mean, median, share
from esbi.analysis.run_tables import UNFINISHED
from esbi.analysis.stats.classical import two_sample_t
from esbi.analysis.tables import VersionData
from esbi.core.events import Outcome
from esbi.coverage.terms import share_covered, terms

ANSWERED = Outcome.ANSWERED.value


def overview(data: VersionData) -> Figures:
    runs, answers, searches = (data.tables[name] for name in ("runs", "answers", "searches"))
    outcomes = [*(outcome.value for outcome in Outcome), UNFINISHED]
    return {
        "runs": len(runs),
        "subjects": runs["person"].nunique(),
        "modes": runs["mode"].value_counts().to_dict(),
        "unfinished_runs": (~runs["finished"]).sum(),
        "attempts": len(answers),
        "outcomes": {outcome: (answers["outcome"] == outcome).sum() for outcome in outcomes},
        "searches": (~searches["browse"]).sum(),
        "browses": searches["browse"].sum(),
        "clicks": len(data.tables["clicks"]),
        "contexts": len(data.tables["contexts"]),
    }


def usefulness(data: VersionData) -> Figures:
    """For each source, where its clicks led, how soon, and how much of the answer was there."""
    answers, clicks, contexts = (data.tables[name] for name in ("answers", "clicks", "contexts"))
    answered = answers[answers["outcome"] == ANSWERED]
    last_opened = contexts.drop_duplicates(ATTEMPT, keep="last")[[*ATTEMPT, "sources"]]
    timed = answered.merge(last_opened)
    coverage = _Coverage(data)
    sources = {}
    for source in data.lookup.build.sources:
        seconds = timed["seconds"][has_source(timed, source)]
        sources[source] = (
            _leads(clicks[has_source(clicks, source)])
            | {"answers": len(seconds), "median_seconds": median(seconds)}
            | coverage.of(contexts[has_source(contexts, source)])
        )
    return {"sources": sources, "head_rows": _leads(clicks[clicks["head"]])}


def _leads(clicks: pd.DataFrame) -> Figures:
    return {
        "clicks": clicks["offered_answer"].count(),
        "offered_answer": mean(clicks["offered_answer"]),
        "reached_answer": mean(clicks["reached_answer"]),
    }


class _Coverage:
    def __init__(self, data: VersionData) -> None:
        book = data.lookup.build.book
        self._terms = cache(lambda text: frozenset(terms(text)))
        self._page = cache(lambda page: self._terms(book.text[slice(*book.page_span(page))]))
        runs, pages = data.tables["runs"], data.tables["pages"]
        keys = zip(runs["run"], runs["answer_key"], strict=True)
        self._asked = {run: data.lookup.asked(key) for run, key in keys}
        self._pages: dict[tuple[str, int], list[int]] = {}
        for run, context, page in pages[["run", "context", "position"]].itertuples(index=False):
            self._pages.setdefault((run, context), []).append(page)

    def of(self, contexts: pd.DataFrame) -> Figures:
        """Means over these contexts, and over attempts of all that each found by way of them."""
        singly = []
        found: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
        columns = contexts[[*ATTEMPT, "context", "sentence"]]
        for run, question, context, sentence in columns.itertuples(index=False):
            if wanted := self._wanted(run, question):
                in_sentences, on_pages = found.setdefault((run, question), (set(), set()))
                singly.append(share_covered(wanted, self._terms(sentence)))
                in_sentences |= wanted & self._terms(sentence)
                on_pages |= in_sentences
                on_pages.update(*(wanted & self._page(page) for page in self._pages[run, context]))
        shares = pd.DataFrame(
            [[share_covered(self._wanted(*key), each) for each in found[key]] for key in found],
            columns=["sentences", "pages"],
        )
        return {
            "contexts": len(singly),
            "context_coverage": share(sum(singly), len(singly)),
            "attempt_coverage": mean(shares["sentences"]),
            "page_coverage": mean(shares["pages"]),
        }

    def _wanted(self, run: str, question: str) -> frozenset[str]:
        return self._asked[run][question].terms


def searches(data: VersionData) -> Figures:
    typed = data.tables["searches"].query("~browse").merge(data.tables["runs"][["run", "person"]])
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


def unread_answers(data: VersionData) -> Figures:
    """Answers handed in with no context opened."""
    answers = data.tables["answers"]
    answered = answers[answers["outcome"] == ANSWERED]
    unread = answered[answered["contexts"] == 0]
    return {
        "answered": len(answered),
        "no_context": len(unread),
        "no_click": (unread["clicks"] == 0).sum(),
        "answers": unread[["subject", "question", "answer", "clicks", "grade"]].to_dict("records"),
    }


def questions(data: VersionData) -> list[Figures]:
    attempts = dict(iter(data.tables["answers"].groupby("question")))
    wording = data.tables["questions"].drop_duplicates("question")[["question", "text"]]
    return [
        {
            "id": question,
            "text": text,
            "attempts": len(rows),
            "answered": mean(rows["outcome"] == ANSWERED),
            "median_seconds": median(rows["seconds"][rows["outcome"] == ANSWERED]),
            **{
                name: mean(rows[name])
                for name in ("reached_answer", "difficulty", "rating", "grade")
            },
        }
        for question, text in wording.itertuples(index=False)
        if (rows := attempts.get(question)) is not None
    ]


def _counts(responses: pd.Series) -> dict[str, int]:
    """A scale's points in their order, 10 after 9."""
    counts = responses.value_counts().items()
    return dict(sorted(counts, key=lambda count: count[0].zfill(2)))


def _points(responses: pd.Series) -> pd.Series:
    return pd.to_numeric(responses, errors="coerce").astype(float)


def _responses(given: pd.Series, kind: str) -> Figures:
    return {
        "responses": len(given),
        "mean": mean(_points(given)) if kind == "scale" else None,
        "counts": {} if kind == "text" else _counts(given),
    }


def questionnaires(data: VersionData) -> list[Figures]:
    """Between subjects, also for each condition, with Welch's t-tests of a scale's means."""
    protocol = data.lookup.version.protocol
    table = data.tables["questionnaires"].merge(data.tables["runs"][["run", "conditions"]])
    met = set(table["conditions"]) if protocol.design == "between" else set()
    names = [each.name for each in protocol.conditions if each.name in met]
    results: list[Figures] = []
    for (when, item, kind, text), rows in table.groupby(
        ["when", "item", "kind", "text"], sort=False
    ):
        given = rows[rows["response"].str.strip() != ""]
        groups = {name: given["response"][given["conditions"] == name] for name in names}
        pairs = combinations(names if kind == "scale" else [], 2)
        results.append(
            {"when": when, "item": item, "kind": kind, "text": text}
            | _responses(given["response"], kind)
            | {
                "conditions": {name: _responses(each, kind) for name, each in groups.items()},
                "tests": [
                    {"first": a, "second": b}
                    | {"mean": two_sample_t(_points(groups[a]), _points(groups[b]))}
                    for a, b in pairs
                ],
            }
        )
    return results
