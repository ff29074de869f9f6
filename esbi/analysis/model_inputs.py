"""What the models take from one run: each click with its alternatives, and the blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from esbi.analysis.episodes import Episode
from esbi.analysis.exposure import Exposure
from esbi.analysis.selection import Selection
from esbi.analysis.stats.choices import Click
from esbi.analysis.version_lookup import VersionLookup
from esbi.core.events import Action, Block, Outcome, Stage
from esbi.run.roster import RosterEntry


class BlockTaken(NamedTuple):
    """A block that a run was to have, and what came of it."""

    run: str
    condition: str
    questions: list[str]
    """Those that the filters take, by their ids in analyses."""
    finished: bool
    """Every question was concluded, or the time ran out; nobody left or ended the run."""


def _concluded_in(episode: Episode, block: Block) -> Iterator[str]:
    for event in episode.rest:
        if event.kind is Action.ANSWER and event.data["outcome"] != Outcome.ENDED:
            yield event.question
        elif event.kind is Action.TIMEOUT and event.data["limit"] == "block":
            yield from block.questions


def blocks_taken(
    entry: RosterEntry, stages: Sequence[Episode], selection: Selection
) -> Iterator[BlockTaken]:
    if entry.stored.ended_by == "screening":
        return
    record = entry.stored.record
    concluded: dict[int, set[str]] = {at: set() for at in range(len(record.blocks))}
    for stage in stages:
        if stage.first.stage in (Stage.QUESTION, Stage.RATING):
            at = stage.first.data.get("block", 0)
            concluded[at].update(_concluded_in(stage, record.blocks[at]))
    for at, block in enumerate(record.blocks):
        questions = [
            selection.grouped.question_name(record.version, question)
            for question in block.questions
            if selection.takes(record, Stage.QUESTION, question, block.condition)
        ]
        if questions:
            finished = concluded[at].issuperset(block.questions)
            yield BlockTaken(record.id, block.condition, questions, finished)


def choices_made(
    entry: RosterEntry, stages: Sequence[Episode], selection: Selection, lookup: VersionLookup
) -> Iterator[Click]:
    record = entry.stored.record
    asked = lookup.asked(record.answer_key)
    seen_seconds = selection.study.settings.analysis.seen_ms / 1000
    for episode in stages:
        stage, id = episode.first.stage, episode.first.question
        block = record.blocks[episode.first.data.get("block", 0)]
        if stage not in (Stage.TRAINING, Stage.QUESTION):
            continue
        if not selection.takes(record, stage, id, block.condition):
            continue
        question, sources = asked[id].question, tuple(block.sources)
        for listed in episode.parts(Action.SEARCH, Action.BROWSE):
            for seen, chosen, earlier in _clicks(listed, Exposure(seen_seconds)):
                rows = lookup.rows(listed.first.data["rows"])
                following = rows.take(np.add(seen, 1), mode="clip").tolist()
                pairs = zip(rows[seen].tolist(), following, strict=True)
                yield Click(
                    entry.person,
                    question.id,
                    question.question,
                    listed.first.data.get("text", ""),
                    [lookup.alternative(*pair, sources) for pair in pairs],
                    seen.index(chosen),
                    set(map(seen.index, earlier)),
                    block.condition,
                    lookup.number,
                )


def _clicks(listed: Episode, exposure: Exposure) -> Iterator[tuple[list[int], int, set[int]]]:
    """For each, the ranks seen by then, the one clicked, and those clicked before."""
    for event in listed.rest:
        if event.kind is Action.ROWS_SHOWN:
            exposure.show(event.t, event.data["first"], event.data["last"])
        elif event.kind is Action.CLICK:
            rank, earlier = event.data["rank"], set(exposure.clicked)
            exposure.click(rank)
            bands = exposure.bands(event.t)
            yield [at for band in bands if band.seen for at in band.ranks], rank, earlier
