"""The numbers that describe a candidate by how its relatives and neighbours first scored."""

import numpy as np

from esbi.core.material import Ints
from esbi.terms.auto.features import Columns, Described
from esbi.terms.auto.lexicon import Floats, unit
from esbi.terms.auto.text import shifted

_LOWEST = -3.0
_NEIGHBOURS = 8
_ROWS_AT_ONCE = 1000


def shortlist(scores: Floats, tokens: int) -> Ints:
    """The candidates worth a second look, best first: about eight for each place in an index."""
    return np.argsort(-scores, kind="stable")[: int(12 * np.sqrt(tokens))]


def related_features(described: Described, scores: Floats, rows: Ints) -> Columns:
    """For the shortlisted `rows`. A standing is 0 at the end of a usual index, and 1 per e-fold."""
    found = described.found
    ranks = np.argsort(np.argsort(-scores, kind="stable"))
    standing = np.maximum(np.log((len(rows) / 8 + 20) / (ranks + 20)), _LOWEST)
    strength = 1 / (1 + np.exp(-2 * standing)) - 1 / (1 + np.exp(-2 * _LOWEST))
    columns: Columns = {"standing": standing}
    for name, parts in described.nesting.items():
        inside = np.flatnonzero(parts >= 0)
        best = np.full(len(found), _LOWEST)
        np.maximum.at(best, parts[inside], standing[inside])
        family = np.bincount(parts[inside], strength[inside], len(found))
        columns[f"{name}_standing"] = np.where(parts >= 0, standing[parts], _LOWEST)
        columns[f"best_with_{name}"] = best
        columns[f"lead_over_{name}"] = np.where(parts >= 0, standing - standing[parts], 0)
        columns[f"family_as_{name}"] = np.log1p(family)
        columns[f"kin_by_{name}"] = np.log1p(np.where(parts >= 0, family[parts] - strength, 0))
    columns |= _rivals(described, standing, strength)
    return {name: values[rows] for name, values in columns.items()} | _likeness(
        described, standing[rows], strength[rows], rows
    )


def _rivals(described: Described, standing: np.ndarray, strength: np.ndarray) -> Columns:
    """Other candidates at the same words, in the same list, and in the same sentence or passage."""
    found, text = described.found, described.found.text
    own = standing[found.owners]
    best_here = np.full(text.size, _LOWEST)
    for ends in (found.firsts, found.lasts):
        np.maximum.at(best_here, ends, own)
    beaten = np.maximum(best_here[found.firsts], best_here[found.lasts]) - own
    columns: Columns = {"beaten_by": found.mean(beaten), "unbeaten": found.mean(beaten == 0)}

    joint, article = text.is_any(", and or"), text.is_any("the a an and or")
    listed = np.full(len(own), _LOWEST)
    for ends, way in ((found.firsts, -1), (found.lasts, 1)):
        gap = shifted(article, 2 * way) | (shifted(article, way) & shifted(joint, 2 * way))
        partner = np.where(gap, shifted(best_here + 3, 3 * way), shifted(best_here + 3, 2 * way))
        joined = shifted(joint, way) | (shifted(article, way) & shifted(joint, 2 * way))
        listed = np.maximum(listed, (partner * joined)[ends] - 3)
    columns["listed_with"] = found.highest(listed)
    columns["usually_listed_with"] = found.mean(listed)

    winning = strength[found.owners] * (beaten == 0)
    fresh = winning / found.counts[found.owners]
    for name, units in (
        ("sentence", text.tagged.sentence_ids),
        ("passage", text.tagged.passage_ids),
        ("stretch", np.arange(text.size) // 1000),
    ):
        at, sizes = units[found.firsts], np.bincount(units) + 10
        for kind, amounts in (("company", winning), ("novelty", fresh)):
            density = (np.bincount(at, amounts)[at] - amounts) / sizes[at]
            usual = amounts.sum() / text.size + 1e-9
            columns[f"{name}_{kind}"] = np.log1p(found.mean(density.clip(min=0) / usual))
        best = np.full(len(sizes), _LOWEST)
        np.maximum.at(best, at, own)
        columns[f"{name}_leads"] = np.log1p(found.total(own == best[at]))
    return columns


def _likeness(
    described: Described, standing: np.ndarray, strength: np.ndarray, rows: Ints
) -> Columns:
    """How the candidates of like meaning stand: an index that has "anger" has "fear"."""
    vectors = described.vectors[rows]
    text = described.found.text
    heads = text.stem_ids[described.last[rows]]
    fronts = text.stem_ids[described.first[rows]]
    leaders = len(rows) // 4 + 1
    count = min(_NEIGHBOURS, leaders)
    nearest, support = [], []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        likeness = vectors[part] @ vectors[:leaders].T
        for ours in (heads, fronts):
            for theirs in (heads, fronts):
                likeness[ours[part, None] == theirs[:leaders]] = 0
        nearest.append(likeness.max(axis=1))
        weighted = likeness * (0.5 + 0.5 * strength[:leaders]).astype(np.float32)
        support.append(np.partition(weighted, -count, axis=1)[:, -count:].mean(axis=1))
    return {
        "nearest_leader": np.concatenate(nearest),
        "leaders_support": np.concatenate(support),
        "like_leaders": vectors @ unit(strength @ vectors),
        "unlike_the_rest": vectors @ unit((standing - standing.mean()) @ vectors),
    }
