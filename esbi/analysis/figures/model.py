"""The choice model, and how much its result rests on the way that it was set up."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import permutations

import pandas as pd

from esbi.analysis.figures.values import Figures, pair_key, share
from esbi.analysis.pooling import Pooled
from esbi.analysis.stats.preference import Heads, fit_choices, leave_one_question_out
from esbi.analysis.stats.results import Odds, TooLittleData
from esbi.core.progress import Progress
from esbi.run.plan import shown_together

_ONE_SOURCE = TooLittleData("The study has one source, so there is nothing to prefer it to.")
_APART = TooLittleData("No condition shows both, so they never compete for a click.")
_NO_RIVALS = TooLittleData("No condition shows two sources together: compare the conditions.")


def choice_figures(data: Pooled, choices: pd.DataFrame, progress: Progress) -> Figures:
    sources, clicks = data.sources, data.tables["clicks"]
    headline = fitted(choices, sources)
    alone = [each.name for each in data.protocol.conditions if len(data.offered(each)) < 2]
    has_rivals = not alone or len(alone) < len(data.protocol.conditions)
    if len(sources) > 1 and not has_rivals:
        headline |= asdict(_NO_RIVALS)
    rivalled = clicks[~clicks["condition"].isin(alone)]
    variants = {
        "with_form": fitted(choices, sources, form=True),
        "heads_dropped": fitted(choices, sources, "dropped"),
        "heads_credited": fitted(choices, sources, "credited"),
        "browse": fitted(data.choices(browse=True), sources),
    }
    progress("Working out the results", 0.3)
    left_out = leave_one_question_out(choices, sources) if "effects" in headline else {}
    progress("Working out the results", 0.8)
    searched = rivalled[~rivalled["browse"]]
    searches = data.tables["searches"].query("~browse")
    searches = searches[~searches["condition"].isin(alone)]
    return {
        "has_rivals": has_rivals,
        "preference": headline.pop("preference") | _never_together(data),
        "model": headline
        | {
            "seen_ms": data.latest.study.settings.analysis.seen_ms,
            "search_clicks": len(searched),
            "repeat_clicks": searched["repeat"].sum(),
            "only_row_clicks": (~searched["repeat"]).sum() - choices["choice"].nunique(),
            "browse_clicks": len(rivalled) - len(searched),
            "one_source_clicks": len(clicks) - len(rivalled),
            "lists_without_click": ((searches["terms"] > 0) & (searches["clicks"] == 0)).sum(),
            "head_clicks": clicks["head"].sum(),
            "head_share": share(clicks["head"].sum(), len(clicks)),
        },
        "variants": variants,
        "by_condition": _apart(choices, "condition", sources),
        "by_version": _apart(choices, "version", sources),
        "without_question": {
            question: {pair_key(*pair): _odds(odds) for pair, odds in preference.items()}
            for question, preference in left_out.items()
        },
    }


def _apart(choices: pd.DataFrame, column: str, sources: Sequence[str]) -> Figures:
    """The headline for each value of the column, if there are several."""
    parts = choices.groupby(column, observed=True)
    return {name: fitted(part, sources) for name, part in parts} if len(parts) > 1 else {}


def _never_together(data: Pooled) -> Figures:
    """For these pairs the cause is the design: more subjects would not help."""
    return {
        pair_key(*pair): _odds(_APART)
        for pair in permutations(data.sources, 2)
        if not shown_together(data.protocol, pair)
    }


def fitted(
    choices: pd.DataFrame, sources: Sequence[str], heads: Heads = "own", form: bool = False
) -> Figures:
    """Has `preference` for every ordered pair, even if it has only a `reason` besides."""
    model = fit_choices(choices, sources, heads, form) if len(sources) > 1 else _ONE_SOURCE
    pairs = list(permutations(sources, 2))
    if isinstance(model, TooLittleData):
        return asdict(model) | {"preference": {pair_key(*pair): _odds(model) for pair in pairs}}
    return vars(model) | {
        "preference": {pair_key(*pair): _odds(model.preference[pair]) for pair in pairs},
        "effects": {name: _odds(odds) for name, odds in model.effects.items()},
    }


def _odds(result: Odds | TooLittleData) -> Figures:
    return dict.fromkeys(("odds", "low", "high", "p")) | asdict(result)
