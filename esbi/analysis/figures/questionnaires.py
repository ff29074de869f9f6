"""Questionnaires: what was answered, and how the conditions' ratings differ."""

from dataclasses import asdict
from functools import cache
from itertools import combinations

import pandas as pd

from esbi.analysis.figures.comparisons import finished_blocks
from esbi.analysis.figures.values import Figures, corrected, mean
from esbi.analysis.pooling import Pooled
from esbi.analysis.stats.classical import mean_with_interval
from esbi.analysis.stats.items import ItemTests
from esbi.core.protocol import Item
from esbi.study.plan_settings import NUMERIC, item_outcome


def _responses(data: Pooled) -> pd.DataFrame:
    """Between subjects, a run's one condition is that of all its responses."""
    runs = data.tables["runs"][["run", "person", "conditions"]]
    table = data.tables["questionnaires"].merge(runs)
    if data.protocol.design == "between":
        table = table.assign(condition=table["conditions"])
    value = pd.to_numeric(table["response"].where(table["kind"].isin(NUMERIC)), errors="coerce")
    return table.assign(value=value.astype(float))


def ratings(data: Pooled) -> pd.DataFrame:
    """The responses that conditions are compared on. `item` is as a plan names it."""
    table = _responses(data).dropna(subset="value").query("condition != ''")
    return table.assign(item=list(map(item_outcome, table["when"], table["item"])))


def _counts(responses: pd.Series, kind: str) -> dict[str, int]:
    """A scale's points in their order, 10 after 9."""
    if kind in ("text", "number"):
        return {}
    chosen = responses.str.split("\n").explode() if kind == "multiple" else responses
    return dict(sorted(chosen.value_counts().items(), key=lambda count: count[0].zfill(2)))


def _summary(given: pd.DataFrame, item: Item) -> Figures:
    values = given.groupby("person")["value"].mean()
    ends = (1, item.points) if item.kind == "scale" else (-float("inf"), float("inf"))
    return {
        "responses": len(given),
        "mean": mean(values),
        "interval": mean_with_interval(values, *ends) if item.kind in NUMERIC else None,
        "counts": _counts(given["response"], item.kind),
    }


def questionnaires(data: Pooled) -> list[Figures]:
    """An item that was reworded between versions counts as one, under its latest wording."""
    table, results = _responses(data), list[Figures]()
    model = "paired" if data.protocol.design == "within" else "welch"
    item_tests = cache(lambda: ItemTests(finished_blocks(data), model == "paired"))
    for (when, id, kind), rows in table.groupby(["when", "item", "kind"], sort=False):
        met = (i for v in data.versions for i in getattr(v.lookup.version.protocol, when))
        alike = [each for each in met if (each.id, each.kind) == (id, kind)]
        item = alike[-1].model_copy(update={"points": max(each.points for each in alike)})
        given = rows[rows["response"].str.strip() != ""]
        names = [c.name for c in data.protocol.conditions if c.name in set(rows["condition"])]
        values = given.groupby(["person", "condition"])["value"].mean().unstack()
        values = values.reindex(columns=names)
        pairs = combinations(names if kind in NUMERIC and not item.correct else [], 2)
        groups = {name: _summary(given[given["condition"] == name], item) for name in names}
        tests = [
            {"first": a, "second": b, "model": model}
            | {"mean": asdict(item_tests().difference(values, a, b, when != "before"))}
            for a, b in pairs
        ]
        results.append(
            {"when": when, "item": id, "kind": kind, "text": item.text}
            | _summary(given, item)
            | {"right": mean(rows["right"]), "conditions": groups, "tests": tests}
        )
    corrected([test["mean"] for item in results for test in item["tests"]])
    return results
