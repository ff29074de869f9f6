"""What a page is made of. All of it is plain text, which the template escapes.

Plots are laid out here, in percentages, and drawn by resources/report/plots.html.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from esbi.analysis.figures.values import Figures
from esbi.analysis.report import words

NEUTRAL = -1
"""The colour of what belongs to no source. A source's is its place among the sources."""


class Tick(NamedTuple):
    at: float
    label: str


@dataclass
class TableExhibit:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """How many columns, from the left, hold words rather than figures."""
    kind: str = "table"

    def without_empty_columns(self) -> "TableExhibit":
        columns = zip(self.header, *self.rows, strict=True)
        kept = [
            column
            for at, column in enumerate(columns)
            if at < self.text_columns or set(column[1:]) != {words.MISSING}
        ]
        header, *rows = zip(*kept, strict=True)
        return TableExhibit(header, rows, self.text_columns)


@dataclass
class Line:
    """One row of a plot."""

    label: str
    text: str
    at: float | None = None
    interval: tuple[float, float] | None = None
    dots: Sequence[Tick] = ()
    colour: int = NEUTRAL
    group: str = ""


@dataclass
class RowPlot:
    kind: str
    """odds, means or bars."""
    lines: list[Line]
    ticks: list[Tick]
    axis: str


@dataclass
class Scatter:
    points: list[tuple[float, float, str]]
    ticks: list[Tick]
    """Of both axes."""
    across: str
    up: str
    kind: str = "scatter"


@dataclass
class Flow:
    steps: list[tuple[str, list[str]]]
    """Each with those who were lost after it."""
    arms: list[list[str]]
    kind: str = "flow"


@dataclass
class Exhibit:
    title: str
    body: TableExhibit | RowPlot | Scatter | Flow | None
    """None where the data are too few, and the sentence says so."""
    sentence: str = ""
    """A verdict, or a figure that the body lacks; never the body's figures again."""
    method: str = ""
    number: str = ""
    """Such as "Table 3"."""


@dataclass
class Section:
    title: str
    exhibits: list[Exhibit] = field(default_factory=list)


class Finding(NamedTuple):
    """One item of the summary."""

    sentence: str
    details: Sequence[str] = ()


class OddsRow(NamedTuple):
    label: str
    result: Figures
    group: str = ""
    others: Mapping[str, float] = {}
    """Further estimates, drawn as small dots."""
    colour: int = NEUTRAL


def odds_plot(rows: Sequence[OddsRow], axis: str) -> RowPlot:
    """Estimates and their intervals on a doubling scale that includes 1."""
    known = [row for row in rows if row.result["odds"] is not None]
    values = [v for row in known for v in (row.result["low"], row.result["high"])]
    values += [value for row in known for value in row.others.values()]
    least = math.floor(math.log2(min([*values, 0.9])))
    most = math.ceil(math.log2(max([*values, 1.1])))

    def at(value: float) -> float:
        return round(100 * (math.log2(value) - least) / (most - least), 2)

    step = math.ceil((most - least) / 6)
    ticks = [
        Tick(at(2.0**power), f"{2**power:,}" if power >= 0 else f"1/{2**-power:,}")
        for power in range(least, most + 1)
        if power % step == 0
    ]
    lines = []
    for label, result, group, others, colour in rows:
        line = Line(label, words.odds(result), colour=colour, group=group)
        if result["odds"] is not None:
            line.at, line.interval = at(result["odds"]), (at(result["low"]), at(result["high"]))
            line.dots = [Tick(at(v), f"{name}: {words.ratio(v)}") for name, v in others.items()]
        lines.append(line)
    return RowPlot("odds", lines, ticks, axis)


def means_plot(
    means: Mapping[str, Figures], show: Callable[[float | None], str], axis: str
) -> RowPlot:
    """Each group's `mean` from `low` to `high`, on a scale from 0."""
    most = max(of["high"] for of in means.values())
    power = 10.0 ** math.floor(math.log10(most / 5))
    step = next(power * size for size in (1, 2, 5, 10) if 5 * power * size >= most)
    steps = math.ceil(most / step - 1e-9)

    def at(value: float) -> float:
        return round(100 * value / (steps * step), 2)

    lines = [
        Line(
            name,
            words.interval(of["mean"], of, show),
            at(of["mean"]),
            (at(of["low"]), at(of["high"])),
            colour=0,
        )
        for name, of in means.items()
    ]
    ticks = [Tick(at(n * step), re.sub(r"\.0+\b", "", show(n * step))) for n in range(steps + 1)]
    return RowPlot("means", lines, ticks, axis)


def share_bars(
    groups: Mapping[str, Mapping[str, float | None]], sources: Sequence[str], axis: str
) -> RowPlot:
    """For each group, a bar for each of its names."""
    largest = max(
        (share or 0 for shares in groups.values() for share in shares.values()), default=0
    )
    top = next(top for top in (0.04, 0.08, 0.2, 0.4, 0.6, 0.8, 1) if largest <= top)
    lines = [
        Line(
            name,
            words.percent(share, 1),
            None if share is None else round(100 * share / top, 2),
            colour=sources.index(name) if name in sources else NEUTRAL,
            group=group,
        )
        for group, shares in groups.items()
        for name, share in shares.items()
    ]
    ticks = [Tick(at, words.percent(top * at / 100)) for at in range(0, 101, 25)]
    return RowPlot("bars", lines, ticks, axis)


def rating_scatter(points: Sequence[tuple[float, float, str]], across: str, up: str) -> Scatter:
    """On a scale from 1 to 5, stretched if the experimenter used another."""
    values = [1, 5, *(value for point in points for value in point[:2])]
    least, most = math.floor(min(values)), math.ceil(max(values))

    def at(value: float) -> float:
        return round(5 + 90 * (value - least) / (most - least), 2)

    step = math.ceil((most - least) / 10)
    ticks = [Tick(at(value), str(value)) for value in range(least, most + 1, step)]
    return Scatter([(at(x), at(y), label) for x, y, label in points], ticks, across, up)
