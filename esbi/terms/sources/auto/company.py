"""A second look at the likelier candidates, now that their relatives and neighbours have scores."""

import numpy as np

from esbi.core.build import Ints
from esbi.terms.sources.auto.features import Columns, Described
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.model import ENTRY, TOPIC, expit
from esbi.terms.sources.auto.text import shifted

_TOKENS_PER_SHORTLISTED = 32
_FEWEST_SHORTLISTED = 300
_RELATIVE = 0.7
_SHARPNESS = 8
_COMPARED = 2000
_STRETCHES = (60, 400, 3000)
_TRUSTED = "only_emphasis in_title whole_title named quoted proper literal glossed".split()


def shortlist(described: Described, scores: Floats) -> Ints:
    """The candidates worth a second look as headings or as sub-entries, best first."""
    size = max(_FEWEST_SHORTLISTED, described.found.text.size // _TOKENS_PER_SHORTLISTED)
    return np.argsort(-scores.max(axis=1), kind="stable")[:size]


def beside_the_rest(columns: Columns) -> Columns:
    """Each feature of the shortlist, less most of its mean among the book's likely topics.

    A count, or a share of italics, says more when it is unusual for the book.
    """
    weights = expit(columns["topic_score"])
    weights *= _RELATIVE / weights.sum()
    return {name: values - weights @ values.astype(np.float32) for name, values in columns.items()}


def company_features(described: Described, scores: Floats, rows: Ints) -> Columns:
    """For the shortlisted `rows`, given every candidate's first scores."""
    chances = expit(scores[:, TOPIC])
    columns: Columns = {}
    for group in (_relatives, _neighbours, _book_habits):
        columns |= {name: values[rows] for name, values in group(described, chances).items()}
    return (
        columns
        | _alike(described, chances, rows)
        | {
            "topic_score": scores[rows, TOPIC],
            "entry_score": scores[rows, ENTRY],
            "shortlist_place": np.log((np.arange(len(rows)) + 10) / len(rows)),
        }
    )


def _relatives(described: Described, chances: Floats) -> Columns:
    """The phrases that it holds, those that hold it, and those that share an end with it."""
    found, columns = described.found, {}
    for name, parts in described.nesting.items():
        rows = np.flatnonzero(parts >= 0)
        best = np.zeros(len(found), np.float32)
        np.maximum.at(best, parts[rows], chances[rows])
        total = np.bincount(parts[rows], chances[rows], len(found))
        share = np.minimum(found.counts[rows] / found.counts[parts[rows]], 1)
        columns[f"its_{name}"] = np.where(parts >= 0, chances[parts], 0)
        columns[f"best_with_{name}"] = best
        columns[f"all_with_{name}"] = np.log1p(total)
        columns[f"taken_as_{name}"] = np.bincount(parts[rows], chances[rows] * share, len(found))
        columns[f"kin_by_{name}"] = np.where(parts >= 0, np.log1p(total[parts] - chances), 0)
    return columns


def _neighbours(described: Described, chances: Floats) -> Columns:
    """An indexer takes something from every page, and all of a list or none of it."""
    found, text = described.found, described.found.text
    own = chances[found.owners]
    weight = own / found.counts[found.owners]
    columns: Columns = {}
    for size in _STRETCHES:
        stretch = found.firsts // size
        _, back, uses = np.unique(
            found.owners * text.size + stretch, return_inverse=True, return_counts=True
        )
        rivals = np.bincount(stretch, weight)[stretch] - weight * uses[back]
        columns[f"rivals_{size}"] = found.mean(np.log(rivals + size / 3000))
        columns[f"fewest_rivals_{size}"] = -found.highest(-np.log(rivals + size / 3000))
        presence = own * uses[back] / np.sqrt(found.counts[found.owners])
        best = np.zeros(stretch.max() + 1)
        np.maximum.at(best, stretch, presence)
        columns[f"leads_{size}"] = found.highest(presence / best[stretch])
    whole = found.free_left & found.free_right
    starting, ending = np.zeros((2, text.size), np.float32)
    starting[found.firsts[whole]], ending[found.lasts[whole]] = own[whole], own[whole]
    joint = text.is_any(", ; and or the")
    following = np.maximum(shifted(starting, 2), shifted(starting, 3) * shifted(joint, 2))
    preceding = np.maximum(shifted(ending, -2), shifted(ending, -3) * shifted(joint, -2))
    listed = np.maximum(
        (following * shifted(joint, 1))[found.lasts], (preceding * shifted(joint, -1))[found.firsts]
    )
    inside = np.zeros(text.size, np.float32)
    longer = found.lasts > found.firsts
    for ends in (found.firsts, found.lasts):
        np.maximum.at(inside, ends[longer], own[longer])
    return columns | {
        "listed_with": found.mean(listed * whole),
        "best_listed_with": found.highest(listed * whole),
        "inside_another": found.mean(inside[found.firsts] + inside[found.lasts]),
    }


def _book_habits(described: Described, chances: Floats) -> Columns:
    """What a cue is worth in this book: a common one, or one on poor candidates, says little."""
    found, columns = described.found, {}
    for name in _TRUSTED:
        has = found.total(described.cues[name]) > 0
        columns[f"{name}_worth"] = has * chances[has].sum() / (has.sum() + 10)
        columns[f"{name}_rarity"] = has * np.log(chances.sum() / (has.sum() + 10))
        columns[f"{name}_lacking"] = ~has * chances[has].sum() / chances.sum()
    return columns


def _alike(described: Described, chances: Floats, rows: Ints) -> Columns:
    """The scores of the candidates nearest in meaning, and of those used in the same settings."""
    found, text = described.found, described.found.text
    vectors, compared = described.vectors[rows], rows[:_COMPARED]
    nearness = vectors @ vectors[:_COMPARED].T
    np.fill_diagonal(nearness, -1)
    nearness *= _SHARPNESS
    weights = np.exp(nearness, out=nearness)
    columns: Columns = {
        "alike": weights @ chances[compared] / weights.sum(axis=1),
        "crowded": np.log(weights.mean(axis=1)),
    }
    before, after = shifted(text.word_ids, -1)[found.firsts], shifted(text.word_ids, 1)[found.lasts]
    words = len(text.vocabulary)
    for name, setting in {
        "frame": before * words + after,
        "lead_in": before * words + shifted(text.word_ids, -2)[found.firsts],
        "lead_out": after * words + shifted(text.word_ids, 2)[found.lasts],
    }.items():
        settings = np.unique(setting, return_inverse=True)[1]
        users, used = np.divmod(np.unique(found.owners * len(settings) + settings), len(settings))
        others = np.bincount(used, chances[users])[used] - chances[users] + chances.mean()
        others /= np.bincount(used)[used]
        starts = np.flatnonzero(np.diff(users, prepend=-1))
        columns[name] = (np.bincount(users, others) / np.bincount(users))[rows]
        columns[f"best_{name}"] = np.maximum.reduceat(others, starts)[rows]
    return columns
