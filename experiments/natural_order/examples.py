"""From a labelled entry to what the networks learn: at each step, the choices that lead right."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from esbi.terms.sources.human.natural_order.features import OPTIONS, Entry, Features, Step
from esbi.terms.sources.human.natural_order.joins import JOINS, SCOPES, scoped
from esbi.terms.sources.human.natural_order.ranking import first_step, next_step
from experiments.natural_order.labels import Wording, is_right, key

Example = tuple[Step, np.ndarray]
"""For each option: 2 if it leads to the first wording, 1 if to another, else 0."""

_MOST_STEPS = 6


def examples(entry: Entry, wordings: Sequence[Wording], features: Features) -> Iterator[Example]:
    """An entry that no choices make right gives its first step, with none to take."""
    bags = [Counter(wording.key) for wording in wordings]
    grades: dict[tuple[object, ...], np.ndarray] = {}

    def grade(step: Step) -> int:
        text, head = step.draft.text, step.draft.words[step.draft.head]
        if not step.remaining:
            return is_right(text, head, wordings) + is_right(text, head, wordings[:1])
        if step[1:] not in grades:
            grades[step[1:]] = found = np.zeros(len(OPTIONS), np.int8)
            for choice in _choices(step, features):
                after = next_step(step, choice, features)
                # Only the scope, or a part that takes the place of all before it, loses a word.
                have = Counter(key(after.draft.text))
                if step.last < 0 or any(have <= bag for bag in bags):
                    found[choice] = grade(after)
        return int(grades[step[1:]].max())

    waiting = [first_step(entry, features)]
    grade(waiting[0])
    for _ in range(_MOST_STEPS):
        if not waiting:
            break
        step = waiting.pop(0)
        yield step, grades[step[1:]]
        ahead = {}
        for choice in np.flatnonzero(grades[step[1:]]).tolist():
            if (after := next_step(step, choice, features)).remaining:
                ahead.setdefault((after.draft, after.remaining), after)
        waiting += list(ahead.values())[:2]


def _choices(step: Step, features: Features) -> list[int]:
    if step.last < 0:
        return [len(JOINS) + n for n, name in enumerate(SCOPES) if scoped(step.entry.heading, name)]
    return np.flatnonzero(features.joins_possible(step)).tolist()
