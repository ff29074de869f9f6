"""One run's events as rows of the tidy tables.

Events nest: a question holds lists, a list clicks, a click contexts and a context pages.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from esbi.analysis.dictionary import JOIN, TABLES, Columns, as_columns
from esbi.analysis.edition import Asked, Edition, RowFacts, Sources
from esbi.analysis.exposure import Exposure
from esbi.analysis.selection import Selection
from esbi.analysis.stats.choices import Click
from esbi.core.events import Action, Event, Stage
from esbi.core.material import Ints
from esbi.coverage import term_coverage
from esbi.run.roster import RosterEntry
from esbi.study.grades import AnswerKey, consensus

UNFINISHED = "unfinished"
"""The outcome of a question in which the log stops."""
CHOICES = "choices"
"""Stands among the names of tables for each click with its alternatives."""

Fields = dict[str, Any]

_DIGITS = 4
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class _Stretch(NamedTuple):
    """An event, and those that follow until the next of its kind."""

    first: Event
    rest: Sequence[Event]
    end: float

    @property
    def seconds(self) -> float:
        return round(self.end - self.first.t, _DIGITS)

    def parts(self, *kinds: Action) -> Iterator["_Stretch"]:
        return _split(self.rest, kinds, self.end)


def _split(events: Sequence[Event], kinds: Sequence[Action], end: float) -> Iterator[_Stretch]:
    starts = [at for at, event in enumerate(events) if event.kind in kinds]
    for at, following in zip(starts, [*starts[1:], len(events)], strict=False):
        until = events[following].t if following < len(events) else end
        yield _Stretch(events[at], events[at + 1 : following], until)


class _Attempt(NamedTuple):
    shared: Fields
    """The columns that every table of actions begins with."""
    asked: Asked
    sources: Sources


class RunTables:
    def __init__(
        self,
        entry: RosterEntry,
        edition: Edition,
        selection: Selection,
        grades: Mapping[AnswerKey, Mapping[str, int]],
        wanted: Collection[str],
    ) -> None:
        """The costly parts are made only if `wanted`: events, exposures and CHOICES."""
        self._entry, self._record = entry, entry.stored.record
        self._edition, self._selection, self._grades = edition, selection, grades
        self._wanted = wanted
        self._seen_seconds = selection.study.settings.analysis.seen_ms / 1000
        self._rows: defaultdict[str, list[Fields]] = defaultdict(list)
        self._long = {name: as_columns(name, []) for name in ("exposures", "events")}
        self._shared = {
            "run": self._record.id,
            "subject": self._record.subject,
            "mode": entry.mode.value,
            "version": edition.number,
        }
        self.choices: list[Click] = []
        events = entry.stored.events()
        self._run(events)
        self._stages(events)

    def columns(self) -> dict[str, Columns]:
        return {name: as_columns(name, rows) for name, rows in self._rows.items()} | self._long

    def _run(self, events: list[Event]) -> None:
        entry, stored, record = self._entry, self._entry.stored, self._record
        self._rows["runs"].append(
            self._shared
            | record.model_dump(include={"station", "started", "answer_key"})
            | {
                "person": entry.person,
                "version_id": record.version,
                "conditions": JOIN.join(block.condition for block in record.blocks),
                "finished": stored.finished,
                "stage": stored.stage.value,
                "answers": stored.answers,
                "events": len(events),
                "seconds": round(events[-1].t, _DIGITS),
                "exclusion": entry.exclusion,
                "notes": "\n".join(entry.notes),
                "shares_id": entry.shares_id,
                "diverges": stored.diverges,
                "log": stored.file.name,
            }
        )

    def _stages(self, events: list[Event]) -> None:
        asked = self._edition.asked(self._record.answer_key)
        ratings = {e.question: e.data["value"] for e in events if e.kind is Action.RATING}
        order = 0
        for stretch in _split(events, (Action.CONSENT, Action.STAGE), events[-1].t):
            stage, question = stretch.first.stage, stretch.first.question
            block = self._record.blocks[stretch.first.data.get("block", 0)]
            order += stage is Stage.QUESTION
            if stage in (Stage.BEFORE, Stage.AFTER):
                self._questionnaire(stretch)
            if not self._selection.takes(stage, question, block.condition):
                continue
            shared = self._shared | {
                "condition": block.condition,
                "question": question,
                "training": stage is Stage.TRAINING,
            }
            if "events" in self._wanted:
                self._events(shared, [stretch.first, *stretch.rest])
            if stage in (Stage.TRAINING, Stage.QUESTION):
                attempt = _Attempt(shared, asked[question], tuple(block.sources))
                self._answer(attempt, stretch, order, ratings.get(question))

    def _extend(self, table: str, same: Fields, columns: Mapping[str, Sequence[Any]]) -> None:
        """Add many rows at once, in which some columns have the `same` value throughout."""
        length = len(next(iter(columns.values())))
        for name in TABLES[table].names:
            self._long[table][name] += [same[name]] * length if name in same else columns[name]

    def _events(self, shared: Fields, events: list[Event]) -> None:
        def details(data: Fields) -> str:
            if "rows" in data:
                data = dict(data)
                data["list"] = self._edition.list_number(data.pop("rows"))
            return _as_json(data) if data else "{}"

        columns: Columns = {
            "seq": [event.seq for event in events],
            "kind": [str(event.kind) for event in events],
            "utc": [event.utc for event in events],
            "t": [round(event.t, _DIGITS) for event in events],
            "data": [details(event.data) for event in events],
        }
        self._extend("events", shared | {"stage": events[0].stage.value}, columns)

    def _questionnaire(self, stretch: _Stretch) -> None:
        when, protocol = stretch.first.stage, self._edition.version.protocol
        for filled in stretch.parts(Action.QUESTIONNAIRE):
            self._rows["questionnaires"] += [
                self._shared
                | {"when": when.value, "item": item.id, "kind": item.kind, "text": item.text}
                | {"response": str(filled.first.data["answers"].get(item.id, ""))}
                for item in (protocol.before if when is Stage.BEFORE else protocol.after)
            ]

    def _answer(self, attempt: _Attempt, stretch: _Stretch, order: int, rating: int | None) -> None:
        for listed in stretch.parts(Action.SEARCH, Action.BROWSE):
            self._list(attempt, listed)
        by_kind = defaultdict(list)
        for event in stretch.rest:
            by_kind[event.kind].append(event.data)
        last = ([{"text": ""}, *by_kind[Action.DRAFT], *by_kind[Action.ANSWER]])[-1]
        pages = [data["page"] for data in by_kind[Action.CONTEXT] + by_kind[Action.PAGE]]
        question = attempt.asked.question
        marks = self._grades.get(AnswerKey(self._record.id, question.id), {})
        self._rows["grades"] += [
            attempt.shared | {"grader": grader, "grade": grade} for grader, grade in marks.items()
        ]
        self._rows["answers"].append(
            attempt.shared
            | {
                "order": order,
                "answer": last["text"],
                "outcome": last.get("outcome", UNFINISHED),
                "seconds": last.get("seconds", stretch.seconds),
                "rating": rating,
                "difficulty": question.difficulty,
                "searches": len(by_kind[Action.SEARCH]),
                "browses": len(by_kind[Action.BROWSE]),
                "clicks": len(by_kind[Action.CLICK]),
                "contexts": len(by_kind[Action.CONTEXT]),
                "reached_answer": attempt.asked.on_answer_pages(*pages),
                "coverage": term_coverage(question.answer, last["text"]),
                "grade": consensus(marks.values()),
            }
        )

    def _list(self, attempt: _Attempt, stretch: _Stretch) -> None:
        search, data = stretch.first, stretch.first.data
        rows, exposure = self._edition.rows(data["rows"]), Exposure(self._seen_seconds)
        within = {"search": search.seq, "browse": search.kind is Action.BROWSE}
        clicks = {click.first.seq: click for click in stretch.parts(Action.CLICK)}
        for event in stretch.rest:
            if event.kind is Action.ROWS_SHOWN:
                exposure.show(event.t, event.data["first"], event.data["last"])
            elif event.kind is Action.CLICK:
                rank, earlier = event.data["rank"], set(exposure.clicked)
                exposure.click(event.t, rank)
                self._click(attempt, clicks[event.seq], within | {"repeat": rank in earlier})
                if CHOICES in self._wanted:
                    query = data.get("text", "")
                    self._choice(attempt, query, rows, sorted(exposure.seen()), rank, earlier)
        exposure.advance(stretch.end)
        seen = exposure.seen()
        self._rows["searches"].append(
            attempt.shared
            | within
            | {"text": "", "substring": False, "case_sensitive": False}
            | data
            | {
                "t": round(search.t, _DIGITS),
                "rows": len(rows),
                "list": self._edition.list_number(data["rows"]),
                "rows_seen": len(seen),
                "clicks": len(clicks),
                "seconds": stretch.seconds,
            }
        )
        if "exposures" in self._wanted and (ranks := sorted(exposure.seconds)):
            facts = [self._edition.row_facts(row, attempt.sources) for row in rows[ranks].tolist()]
            # Rows that were on screen together have the same time, and rounding is slow.
            rounded = {time: round(time, _DIGITS) for time in set(exposure.seconds.values())}
            columns = {
                "rank": ranks,
                **dict(zip(RowFacts._fields, zip(*facts, strict=True), strict=True)),
                "seconds": [rounded[exposure.seconds[rank]] for rank in ranks],
                "seen": [rank in seen for rank in ranks],
                "clicked": [rank in exposure.clicked for rank in ranks],
            }
            self._extend("exposures", attempt.shared | within, columns)

    def _click(self, attempt: _Attempt, stretch: _Stretch, within: Fields) -> None:
        click, row = stretch.first, stretch.first.data["row"]
        opened = list(stretch.parts(Action.CONTEXT))
        pages = [page for context in opened for page in self._context(attempt, context, click)]
        offered = self._edition.context_pages(row, attempt.sources)
        self._rows["clicks"].append(
            attempt.shared
            | within
            | click.data
            | self._edition.row_facts(row, attempt.sources)._asdict()
            | {
                "click": click.seq,
                "t": round(click.t, _DIGITS),
                "opened": len(opened),
                "offered_answer": attempt.asked.on_answer_pages(*(offered & attempt.asked.pages)),
                "reached_answer": attempt.asked.on_answer_pages(*pages),
            }
        )

    def _context(self, attempt: _Attempt, stretch: _Stretch, click: Event) -> list[int]:
        """Returns the pages that were read."""
        context, data = stretch.first, stretch.first.data
        sentence, sources = self._edition.context(click.data["row"], data["place"], attempt.sources)
        kinds = Action.CONTEXT, Action.PAGE, Action.BACK
        pages: list[Fields] = [
            attempt.shared
            | {
                "context": context.seq,
                "t": round(view.first.t, _DIGITS),
                "page": view.first.data["label"],
                "position": view.first.data["page"],
                "turned": view.first.kind is Action.PAGE,
                "seconds": view.seconds,
                "answer_page": attempt.asked.on_answer_pages(view.first.data["page"]),
            }
            for view in _split([context, *stretch.rest], kinds, stretch.end)
            if view.first.kind is not Action.BACK
        ]
        self._rows["pages"] += pages
        self._rows["contexts"].append(
            pages[0]
            | {"click": click.seq, "rank": data["rank"], "sentence": sentence, "sources": sources}
        )
        return [page["position"] for page in pages]

    def _choice(
        self,
        attempt: _Attempt,
        query: str,
        rows: Ints,
        seen: list[int],
        chosen: int,
        earlier: set[int],
    ) -> None:
        alternatives = [
            self._edition.alternative(row, following, attempt.sources)
            for row, following in zip(
                rows[seen].tolist(), rows.take(np.add(seen, 1), mode="clip").tolist(), strict=True
            )
        ]
        question = attempt.asked.question
        self.choices.append(
            Click(
                self._entry.person,
                question.id,
                question.question,
                query,
                alternatives,
                seen.index(chosen),
                set(map(seen.index, earlier)),
            )
        )
