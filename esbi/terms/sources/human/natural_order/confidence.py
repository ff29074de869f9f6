"""The chance that a finished wording is right, from its steps and from how it reads as a whole."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from esbi.core.words import ARTICLES, FUNCTION_WORDS
from esbi.terms.sources.human.natural_order.features import OPTIONS, Features
from esbi.terms.sources.human.natural_order.joins import Join
from esbi.terms.sources.human.natural_order.parts import LINKS
from esbi.terms.sources.human.natural_order.ranking import Path

_AND = OPTIONS.index(Join("before", "and", False))
_WORTH_OF_A_WRONG_AND = 0.2
"""A wrong "and" is only vague, where another wrong joining is nonsense."""
_TAKEN = np.eye(len(OPTIONS))


def signs(paths: Sequence[Path], features: Features) -> list[list[float]]:
    """For each of an entry's wordings, what its confidence is worked out from."""
    entry = paths[0].step.entry
    own_line = entry.subheading or entry.heading
    wanted = frozenset().union(*map(features.stems, own_line))
    subject = features.stems(entry.heading[0])
    rows = []
    for path in paths:
        words = [word.lower() for word in path.step.draft.words]
        content = [stems for word in words if (stems := features.stems(word))]
        have = frozenset().union(*content)
        runs = (
            len([*run]) for little, run in groupby(words, FUNCTION_WORDS.__contains__) if not little
        )
        rival = max((other.will_do for other in paths if other is not path), default=0)
        will_do, best, long = _log_odds(path.will_do), _log_odds(path.best), len(path.choices) > 1
        rows.append(
            [
                *(1, will_do, best, rival, long, long * will_do, long * best),
                math.log(path.will_do + 1e-4),
                math.log(len(words)),
                min(len(wanted - have), 3),
                subject.isdisjoint(have),
                not subject <= have,
                min(len(content) - len(set(content)), 2),
                max(max(runs, default=0) - 3, 0),
                max(words.count("of") - 1, 0),
                words[-1] in LINKS or words[-1] in ARTICLES or words[0] in LINKS,
                any(a in LINKS and b in LINKS for a, b in pairwise(words)),
                *_TAKEN[list(path.choices)].max(axis=0).tolist(),
            ]
        )
    return rows


def by_confidence(
    paths: Sequence[Path], features: Features, calibration: np.ndarray
) -> list[tuple[float, Path]]:
    """The one least likely to be nonsense first."""
    chances = 1 / (1 + np.exp(-(np.array(signs(paths, features)) @ calibration)))
    return sorted(zip(chances.tolist(), paths, strict=True), key=lambda pair: -_worth(*pair))


def _worth(chance: float, path: Path) -> float:
    return chance + (1 - chance) * _WORTH_OF_A_WRONG_AND * (path.choices[-1] == _AND)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))
