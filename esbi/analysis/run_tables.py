"""One run's events as rows of the tidy tables."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import numpy as np

from esbi.analysis.attempts import Attempt, Fields, ending, found_in_list
from esbi.analysis.conduct import conduct
from esbi.analysis.dictionary import JOIN, Columns, Repeated, as_columns
from esbi.analysis.episodes import Episode, split
from esbi.analysis.exposure import Band, Exposure
from esbi.analysis.selection import Selection
from esbi.analysis.version_lookup import RowFacts, VersionLookup, list_id
from esbi.core.build import Ints
from esbi.core.events import Action, Event, Stage
from esbi.core.protocol import QUESTIONNAIRES
from esbi.run.roster import RosterEntry
from esbi.study.grades import AnswerKey, consensus

UNFINISHED = "unfinished"
"""The outcome of a question in which the log stops."""

_LINKS = Action.LOCATOR, Action.REFERENCE
_TIME_DIGITS = 4
_KINDS = {kind: kind.value for kind in Action}


def _each_as_json(values: list[Fields]) -> list[str]:
    """In one call, which is several times faster. JSON has no line break inside a string."""
    text = json.dumps(values, ensure_ascii=False, separators=(",\n", ": "))[1:-1]
    return text.replace("},\n{", "}\r{").replace(",\n", ", ").split("\r")


def _rounded(times: Sequence[float]) -> list[float]:
    return np.array(times, float).round(_TIME_DIGITS).tolist()


def _repeated(rows: Sequence[Fields], counts: list[int]) -> dict[str, Repeated]:
    return {name: Repeated([row[name] for row in rows], counts) for name in rows[0]}


class RunTables:
    def __init__(
        self,
        entry: RosterEntry,
        lookup: VersionLookup,
        selection: Selection,
        grades: Mapping[AnswerKey, Mapping[str, int]],
        wanted: Collection[str],
    ) -> None:
        """`wanted` names the tables to make."""
        self.entry, self._record = entry, entry.stored.record
        self._lookup, self._selection, self._grades = lookup, selection, grades
        self._wanted = frozenset(wanted)
        self._seen_seconds = selection.study.settings.analysis.seen_ms / 1000
        self._rows: defaultdict[str, list[Fields]] = defaultdict(list)
        self._taken: list[tuple[Fields, list[Event]]] = []
        self._shown: list[tuple[Attempt, int, Ints, Band]] = []
        self._shared = {
            "run": self._record.id,
            "subject": self._record.subject,
            "mode": entry.mode.value,
            "version": lookup.number,
        }
        self.lists: set[str] = set()
        """The packed rows of every search."""
        # A run that is still going on has grown since it was selected.
        events = entry.stored.events()[: entry.stored.length]
        self.stages = list(split(events, (Action.CONSENT, Action.STAGE), events[-1].t))
        self._run(events)
        self._stages(events)

    def columns(self) -> dict[str, Columns]:
        tables: dict[str, Columns] = {}
        for name in filter(self._rows.get, self._wanted):
            tables[name] = columns = as_columns(name, self._rows[name])
            for time in columns.keys() & {"t", "seconds"}:
                columns[time] = _rounded(columns[time])
        if "events" in self._wanted and self._taken:
            tables["events"] = self._events()
        if "exposures" in self._wanted and self._shown:
            tables["exposures"] = self._exposures()
        return tables

    def _run(self, events: list[Event]) -> None:
        entry, stored, record = self.entry, self.entry.stored, self._record
        self._rows["runs"].append(
            self._shared
            | record.model_dump(include={"station", "started", "answer_key"})
            | conduct(events, self._lookup.build.book)
            | {
                "ended_by": stored.ended_by,
                "person": entry.person,
                "front_end": record.front_end.value,
                "version_id": record.version,
                "conditions": JOIN.join(block.condition for block in record.blocks),
                "finished": stored.finished,
                "stage": stored.stage.value,
                "answers": stored.answers,
                "events": len(events),
                "seconds": events[-1].t,
                "exclusion": entry.exclusion,
                "notes": "\n".join(entry.notes),
                "shares_id": entry.shares_id,
                "diverges": stored.diverges,
                "log": stored.file.name,
            }
        )

    def _stages(self, events: list[Event]) -> None:
        asked = self._lookup.asked(self._record.answer_key)
        ratings = {e.question: e.data["value"] for e in events if e.kind is Action.RATING}
        order = 0
        for episode in self.stages:
            stage, question = episode.first.stage, episode.first.question
            block = self._record.blocks[episode.first.data.get("block", 0)]
            order += stage is Stage.QUESTION
            if stage in QUESTIONNAIRES:
                self._questionnaire(episode, block.condition * (stage is Stage.AFTER_BLOCK))
            if not self._selection.takes(self._record, stage, question, block.condition):
                continue
            shared = self._shared | {
                "condition": block.condition,
                "question": question,
                "training": stage is Stage.TRAINING,
            }
            self._taken.append((shared, [episode.first, *episode.rest]))
            if stage in (Stage.TRAINING, Stage.QUESTION):
                attempt = Attempt(
                    shared,
                    asked[question],
                    tuple(block.sources),
                    *ending(episode, asked[question]),
                )
                in_list = self._looking_up(attempt, episode)
                more = {"order": order * (stage is Stage.QUESTION), "rating": ratings.get(question)}
                self._answer(attempt, episode, more | {"interface": block.interface}, in_list)

    def _events(self) -> Columns:
        def details(data: Fields) -> Fields:
            data = dict(data)
            data["list"] = list_id(data.pop("rows"))
            return data

        events = [event for _, events in self._taken for event in events]
        data = [details(event.data) if "rows" in event.data else event.data for event in events]
        sizes = [len(events) for _, events in self._taken]
        return {
            **_repeated([shared for shared, _ in self._taken], sizes),
            "seq": [event.seq for event in events],
            "kind": [_KINDS[event.kind] for event in events],
            "utc": [event.utc for event in events],
            "t": _rounded([event.t for event in events]),
            "stage": Repeated([events[0].stage.value for _, events in self._taken], sizes),
            "data": _each_as_json(data),
        }

    def _exposures(self) -> Columns:
        attempts, searches, lists, bands = zip(*self._shown, strict=True)
        ranges, seconds, seen, clicked = zip(*bands, strict=True)
        sizes = list(map(len, ranges))
        shown = [rows[r.start : r.stop] for rows, r in zip(lists, ranges, strict=True)]
        among = Repeated([attempt.sources for attempt in attempts], sizes)
        facts = map(self._lookup.row_facts, np.concatenate(shown).tolist(), among)
        by_band = {
            "search": searches,
            "seconds": _rounded(seconds),
            "seen": seen,
            "clicked": clicked,
        }
        return {
            **_repeated([attempt.shared for attempt in attempts], sizes),
            **{name: Repeated(values, sizes) for name, values in by_band.items()},
            **dict(zip(RowFacts._fields, zip(*facts, strict=True), strict=True)),
            "rank": list(chain.from_iterable(ranges)),
        }

    def _questionnaire(self, episode: Episode, condition: str) -> None:
        if condition and condition not in (self._selection.conditions or [condition]):
            return
        when = episode.first.stage.value
        for filled in episode.parts(Action.QUESTIONNAIRE):
            for item in getattr(self._lookup.version.protocol, when):
                response = str(filled.first.data["answers"].get(item.id, ""))
                self._rows["questionnaires"].append(
                    self._shared
                    | {"when": when, "item": item.id, "kind": item.kind, "text": item.text}
                    | {
                        "response": response,
                        "condition": condition,
                        "right": item.is_right(response),
                    }
                )

    def _looking_up(self, attempt: Attempt, episode: Episode) -> bool:
        """Returns whether the answer was found in a listed sentence."""
        earlier = {name: len(self._rows[name]) for name in ("clicks", "text_searches")}
        for listed in episode.parts(Action.SEARCH, Action.BROWSE):
            self._list(attempt, listed)
        for searched in episode.parts(Action.TEXT_SEARCH):
            self._text_search(attempt, searched)
        self._links(attempt, episode)
        return any(row["found_in_list"] for n, at in earlier.items() for row in self._rows[n][at:])

    def _answer(self, attempt: Attempt, episode: Episode, more: Fields, in_list: bool) -> None:
        by_kind = defaultdict(list)
        for event in episode.rest:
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
            | more
            | {
                "answer": last["text"],
                "outcome": last.get("outcome", UNFINISHED),
                "seconds": last.get("seconds", episode.seconds),
                "difficulty": question.difficulty,
                "searches": len(by_kind[Action.SEARCH] + by_kind[Action.TEXT_SEARCH]),
                "browses": len(by_kind[Action.BROWSE]),
                "clicks": sum(len(by_kind[kind]) for kind in (Action.CLICK, *_LINKS)),
                "contexts": len(by_kind[Action.CONTEXT]),
                "opened_answer": (opened := attempt.asked.on_answer_pages(*pages)),
                "reached_answer": in_list or opened,
                "coverage": attempt.asked.coverage(last["text"]),
                "grade": consensus(marks.values()),
            }
        )

    def _list(self, attempt: Attempt, episode: Episode) -> None:
        search, data = episode.first, episode.first.data
        rows, exposure = self._lookup.rows(data["rows"]), Exposure(self._seen_seconds)
        within = {"search": search.seq, "browse": search.kind is Action.BROWSE}
        clicks = {click.first.seq: click for click in episode.parts(Action.CLICK)}
        for event in episode.rest:
            if event.kind is Action.ROWS_SHOWN:
                exposure.show(event.t, event.data["first"], event.data["last"])
            elif event.seq in clicks:
                rank, earlier = event.data["rank"], set(exposure.clicked)
                exposure.click(rank)
                self._click(attempt, clicks[event.seq], within | {"repeat": rank in earlier})
        bands = exposure.bands(episode.end)
        self.lists.add(data["rows"])
        self._shown += [(attempt, search.seq, rows, band) for band in bands]
        self._rows["searches"].append(
            attempt.shared
            | within
            | {"text": "", "substring": False, "case_sensitive": False, "respelled": False}
            | data
            | {
                "spellings": "\n".join(data.get("spellings", ())),
                "t": search.t,
                "rows": len(rows),
                "list": list_id(data["rows"]),
                "rows_seen": sum(len(band.ranks) for band in bands if band.seen),
                "clicks": len(clicks),
                "seconds": episode.seconds,
            }
        )

    def _click(self, attempt: Attempt, episode: Episode, within: Fields) -> None:
        click, row = episode.first, episode.first.data["row"]
        offered = self._lookup.contexts_on(row, attempt.sources, attempt.asked.pages)
        self._rows["clicks"].append(
            attempt.shared
            | within
            | click.data
            | self._lookup.row_facts(row, attempt.sources)._asdict()
            | {"click": click.seq, "t": click.t}
            | self._led_to(attempt, episode, offered)
        )

    def _text_search(self, attempt: Attempt, episode: Episode) -> None:
        search, data = episode.first, episode.first.data
        screens = (e.data for e in episode.rest if e.kind is Action.CONTEXTS_SHOWN)
        offered = self._lookup.sentences_on(data["contexts"], attempt.asked.pages)
        self._rows["text_searches"].append(
            attempt.shared
            | {"respelled": False}
            | data
            | {
                "search": search.seq,
                "t": search.t,
                "spellings": "\n".join(data.get("spellings", ())),
                "listed": len(data["contexts"]),
                "seen": len({at for s in screens for at in range(s["first"], s["last"] + 1)}),
                "seconds": episode.seconds,
            }
            | self._led_to(attempt, episode, offered)
        )

    def _links(self, attempt: Attempt, episode: Episode) -> None:
        # A page stays open while a cross-reference is followed.
        reading = {each.first.seq: each for each in episode.parts(Action.LOCATOR)}
        for link in (event for event in episode.rest if event.kind in _LINKS):
            self._rows["links"].append(
                attempt.shared
                | {"click": link.seq, "t": link.t, "kind": link.kind.value, "target": None}
                | link.data
                | self._led_to(attempt, reading.get(link.seq, Episode(link, [], link.t)), {})
            )

    def _led_to(self, attempt: Attempt, episode: Episode, offered: dict[int, str]) -> Fields:
        """`offered` has, by rank, the listed sentences that are on the answer's pages."""
        opened = episode.parts(Action.CONTEXT)
        pages = [page for each in opened for page in self._context(attempt, each, episode.first)]
        read = attempt.asked.on_answer_pages(*pages)
        in_list = bool(offered) and found_in_list(attempt, episode, offered)
        return {
            "opened": len(opened),
            "offered_answer": None if read is None else bool(offered),
            "opened_answer": read,
            "found_in_list": None if read is None else in_list,
            "reached_answer": in_list or read,
        }

    def _context(self, attempt: Attempt, episode: Episode, click: Event) -> list[int]:
        """Returns the pages that were read."""
        context, data = episode.first, episode.first.data
        sentence, sources = self._lookup.context(
            click.data.get("row"), data["place"], attempt.sources
        )
        kinds = Action.CONTEXT, Action.PAGE, Action.BACK
        pages: list[Fields] = [
            attempt.shared
            | {
                "context": context.seq,
                "t": view.first.t,
                "page": view.first.data["label"],
                "position": view.first.data["page"],
                "turned": view.first.kind is Action.PAGE,
                "seconds": view.seconds,
                "answer_page": attempt.asked.on_answer_pages(view.first.data["page"]),
            }
            for view in split([context, *episode.rest], kinds, episode.end)
            if view.first.kind is not Action.BACK
        ]
        self._rows["pages"] += pages
        self._rows["contexts"].append(
            pages[0]
            | {"click": click.seq, "rank": data["rank"], "sentence": sentence, "sources": sources}
        )
        return [page["position"] for page in pages]
