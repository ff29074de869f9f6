"""Fits the report's models again, and sets each result beside the report's.

    python refit.py [OUTCOME ...]

It needs the release of ESBI that README.md names, reads only this folder, and prints CSV. Name
outcomes to fit only those.
"""

import sys
from pathlib import Path

import pandas as pd

from esbi.analysis.stats.items import ItemTests
from esbi.analysis.stats.means import group_means
from esbi.analysis.stats.preference import preference_only

FOLDER = Path(__file__).parent
NAMES = ("outcome", "first", "second", "condition", "question", "item", "text")


def read(file):
    """Names stay text, even "NA" or "01"."""
    table = pd.read_csv(FOLDER / file, dtype=dict.fromkeys(NAMES, str), keep_default_na=False)
    return table.rename(columns={"person": "subject"})


def table_of(name):
    return read(f"data/description-{name}_data.csv")


def preference(wanted):
    """A conditional logit with crossed effects for subjects, questions and terms."""
    choices = table_of("choices")
    sources = [name.partition(":")[2] for name in choices if name.startswith("source:")]
    odds = preference_only(choices, sources)
    for pair in zip(wanted["first"], wanted["second"], strict=True):
        yield odds[pair].odds, odds[pair].low, odds[pair].high


def measure(wanted):
    """A linear mixed model with crossed subjects and questions."""
    attempts = table_of("attempts")
    attempts["value"] = pd.to_numeric(attempts[wanted["outcome"].iloc[0]])
    conditions = list(dict.fromkeys([*wanted["first"], *wanted["second"]]))
    attempts = attempts[attempts["value"].notna() & attempts["condition"].isin(conditions)]
    groups = attempts["condition"].map(conditions.index)
    model = group_means(attempts["value"], attempts["subject"], attempts["question"], groups)
    for pair in zip(wanted["first"], wanted["second"], strict=True):
        found = model.difference(*map(conditions.index, pair))
        yield found.estimate, found.low, found.high


def item(wanted):
    """A t-test of a questionnaire's scale, whose error allows for other questions too."""
    name, ratings = wanted["outcome"].iloc[0], table_of("ratings")
    values = ratings[ratings["item"] == name].pivot_table("value", "subject", "condition")
    attempts = table_of("attempts").rename(columns={"subject": "person"})
    attempts["rating"] = pd.to_numeric(attempts["rating"])
    tests = ItemTests(attempts, paired=wanted["model"].iloc[0] == "paired")
    for pair in zip(wanted["first"], wanted["second"], strict=True):
        found = tests.difference(values, *pair, not name.startswith("before."))
        yield found.estimate, found.low, found.high


def main():
    results = read("results.csv")
    if sys.argv[1:]:
        results = results[results["outcome"].isin(sys.argv[1:])]
    refitted = pd.DataFrame(index=results.index, columns=["refit", "refit_low", "refit_high"])
    for (model, _), wanted in results.groupby(["model", "outcome"]):
        fit = {"choices": preference, "attempts": measure}.get(model, item)
        refitted.loc[wanted.index] = list(fit(wanted))
    shown = results[["outcome", "first", "second", "estimate", "low", "high"]]
    shown.join(refitted.astype(float)).to_csv(sys.stdout, index=False, float_format="%.5g")


if __name__ == "__main__":
    main()
