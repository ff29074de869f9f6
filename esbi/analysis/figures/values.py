"""Small things that all the figures need."""

import math
from dataclasses import asdict, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from esbi.analysis.dictionary import JOIN
from esbi.analysis.stats.classical import holm
from esbi.core.events import Outcome

Figures = dict[str, Any]

ATTEMPT = ["run", "question"]
"""The key of the answers table."""
ANSWERED = Outcome.ANSWERED.value


def plain(value: Any) -> Any:
    """As JSON would hold it, with None for what is missing."""
    if is_dataclass(value) and not isinstance(value, type):
        return plain(asdict(value))
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, np.generic):
        value = value.item()
    missing = value is pd.NA or (isinstance(value, float) and not math.isfinite(value))
    return None if missing else value


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def mean(values: pd.Series) -> float | None:
    known = values.dropna().astype(float)
    return known.mean() if len(known) else None


def median(values: pd.Series) -> float | None:
    known = values.dropna().astype(float)
    return known.median() if len(known) else None


def question_means(answers: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each condition weighs the same, however many subjects met the question in it."""
    values = answers[columns].astype(float)
    return (
        values.groupby([answers["question"], answers["condition"]]).mean().groupby(level=0).mean()
    )


def corrected(tests: list[Figures]) -> None:
    """Give each test that has a p-value one that allows for all the others."""
    made = [test for test in tests if "p" in test]
    for test, p in zip(made, holm([test["p"] for test in made]), strict=True):
        test["p_corrected"] = p


def has_source(table: pd.DataFrame, source: str) -> pd.Series:
    cells = table["sources"]
    return cells.isin([cell for cell in cells.unique() if source in cell.split(JOIN)])


def pair_key(first: str, second: str) -> str:
    return f"{first}:{second}"
