"""Finds an entry's likeliest wordings, by following the best few choices at each step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from esbi.terms.sources.human.natural_order.features import OPTIONS, Entry, Features, Step
from esbi.terms.sources.human.natural_order.joins import (
    SCOPES,
    Draft,
    Grammar,
    Join,
    joined,
    scoped,
)
from esbi.terms.sources.human.natural_order.network import Networks

_FOLLOWED = 3
_OFFERED = 6
_LEAST_FOLLOWED = 0.1
"""Of the best path's merit."""
_LEAST_OFFERED = 0.002
_STEPS_AT_ONCE = 1000
_WHOLE_HEADING = OPTIONS.index("all")
_AS_PRINTED = Grammar()


class Path(NamedTuple):
    step: Step
    choices: tuple[int, ...] = ()
    """Positions in `OPTIONS`."""
    best: float = 1
    will_do: float = 1

    @property
    def merit(self) -> float:
        """Mostly the chance that it is no nonsense."""
        return self.will_do * self.best**0.3


def first_step(entry: Entry, features: Features) -> Step:
    draft = Draft(*features.read(entry.heading[0])[:2])
    if entry.subheading and any(scoped(entry.heading, scope) for scope in SCOPES[1:]):
        return Step(entry, draft, tuple(entry.subheading), -1)
    return Step(entry, draft, (*entry.heading[1:], *entry.subheading), _WHOLE_HEADING)


def next_step(step: Step, choice: int, features: Features, grammar: Grammar = _AS_PRINTED) -> Step:
    entry, draft, remaining, _ = step
    option = OPTIONS[choice]
    if isinstance(option, Join):
        draft = joined(draft, features.read(remaining[0]), option, grammar)
        return Step(entry, draft, remaining[1:], choice)
    first, *others = scoped(entry.heading, option) or entry.heading
    return Step(entry, Draft(*features.read(first)[:2]), (*others, *remaining), choice)


def rank(entries: Sequence[Entry], features: Features, networks: Networks) -> list[list[Path]]:
    """For each entry, the paths to its distinct wordings, best first."""
    encoded = networks.encode(features.words.table)
    beams = [[Path(first_step(entry, features))] for entry in entries]
    while waiting := [
        (number, path) for number, beam in enumerate(beams) for path in beam if path.step.remaining
    ]:
        options: dict[int, list[tuple[float, Path, int, float, float]]] = {}
        for start in range(0, len(waiting), _STEPS_AT_ONCE):
            batch = waiting[start : start + _STEPS_AT_ONCE]
            best, will_do = networks.judge(encoded, features.inputs([p.step for _, p in batch]))
            merits = will_do * best**0.3
            tops = np.argsort(-merits, axis=1)[:, :_OFFERED]
            picked = (np.take_along_axis(a, tops, 1).tolist() for a in (merits, best, will_do))
            for (number, path), *rows in zip(batch, tops.tolist(), *picked, strict=True):
                so_far = path.merit
                options.setdefault(number, []).extend(
                    (so_far * merit, path, choice, chance, fit)
                    for choice, merit, chance, fit in zip(*rows, strict=True)
                    if merit > 0
                )
        for number, found in options.items():
            finished = [path for path in beams[number] if not path.step.remaining]
            beams[number] = _advance(finished, found, features)
    return beams


def _advance(
    finished: list[Path], options: list[tuple[float, Path, int, float, float]], features: Features
) -> list[Path]:
    options.sort(key=lambda option: -option[0])
    paths = {path.step[1:3]: path for path in finished}
    followed = 0
    for merit, path, choice, best, will_do in options[: 2 * _OFFERED]:
        ends = len(path.step.remaining) == 1 and path.step.last >= 0
        if merit < options[0][0] * (_LEAST_OFFERED if ends else _LEAST_FOLLOWED):
            continue
        if not ends and (followed := followed + 1) > _FOLLOWED:
            continue
        step = next_step(path.step, choice, features)
        new = Path(step, (*path.choices, choice), path.best * best, path.will_do * will_do)
        same = paths.get(step[1:3])
        paths[step[1:3]] = same._replace(best=same.best + new.best) if same else new
    return sorted(paths.values(), key=lambda path: -path.merit)
