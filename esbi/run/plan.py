"""Which questions and sources a subject gets, from their id or their turn."""

import hashlib
import re
from collections.abc import Collection, Sequence

from esbi.core.errors import StudyError
from esbi.core.events import Block
from esbi.core.protocol import Condition, Protocol


def subject_key(subject: str) -> str:
    """The same for an id however it is typed: "S 07", "s-7"."""
    parts = re.findall(r"\d+|[^\W\d_]+", subject.casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts) or subject.strip()


def latin_rows(size: int) -> int:
    return size if size % 2 == 0 or size == 1 else 2 * size


def latin_row(size: int, row: int) -> list[int]:
    """A row of a Williams square.

    Over `latin_rows(size)` rows each item takes each place, and follows each other item,
    equally often.
    """
    row %= latin_rows(size)
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    order = [(item + row) % size for item in first]
    return order if row < size else order[::-1]


def shown_together(protocol: Protocol, sources: Collection[str]) -> bool:
    """Whether any subject meets these sources in one list."""
    conditions = protocol.conditions
    return not conditions or any(
        each.interface == "terms" and set(sources) <= set(each.sources) for each in conditions
    )


def _arrangements(protocol: Protocol) -> int:
    count = max(len(protocol.conditions), 1)
    return count if protocol.design == "between" else latin_rows(count)


def turns_in_a_round(protocol: Protocol, questions: int) -> int:
    """After this many subjects the design is balanced, and begins again."""
    return _arrangements(protocol) * (latin_rows(questions) if protocol.order == "latin" else 1)


def plan_blocks(
    protocol: Protocol,
    questions: Sequence[str],
    sources: Sequence[str],
    subject: str,
    turn: int | None = None,
    secret: str = "",
) -> list[Block]:
    """Without a `turn`, the number in the subject's id gives it.

    The `secret` keeps anyone from working out a run's subject id from its random order.
    """
    cycle = _arrangements(protocol)
    if turn is None:
        turn = _turn(subject) if cycle > 1 or protocol.order == "latin" else 0
    # Each order meets every arrangement of the conditions, so the two are not confounded.
    order = _order(protocol, questions, subject_key(subject) + secret, turn // cycle)
    conditions = protocol.conditions
    if not conditions:
        seconds = 60 * protocol.minutes
        return [Block(condition="", sources=list(sources), seconds=seconds, questions=order)]
    if protocol.design == "between":
        met = [conditions[turn % cycle]]
    else:
        met = [conditions[at] for at in latin_row(len(conditions), turn)]
    if len(questions) < len(met):
        raise StudyError("There are more blocks than questions.", "Add questions.")
    cuts = [len(order) * block // len(met) for block in range(len(met) + 1)]
    return [
        _block(condition, protocol.minutes / len(met), order[start:end])
        for condition, start, end in zip(met, cuts, cuts[1:], strict=False)
    ]


def _block(condition: Condition, share: float, questions: list[str]) -> Block:
    seconds = 60 * (condition.minutes or share)
    return Block(
        condition=condition.name,
        sources=condition.sources,
        seconds=seconds,
        questions=questions,
        interface=condition.interface,
    )


def _order(protocol: Protocol, questions: Sequence[str], person: str, row: int) -> list[str]:
    if protocol.order == "latin":
        return [questions[at] for at in latin_row(len(questions), row)]
    if protocol.order == "random":
        # By hash rather than shuffle, which may change between versions of Python.
        seed = f"{protocol.seed}\n{person}\n"
        return sorted(questions, key=lambda id: hashlib.sha256((seed + id).encode()).digest())
    return list(questions)


def _turn(subject: str) -> int:
    """Counts from 0 for subject 1."""
    numbers = re.findall(r"\d+", subject)
    if not numbers:
        problem = "This study needs a number in the subject ID."
        raise StudyError(problem, "Use an ID such as S07.")
    return int(numbers[-1]) - 1
