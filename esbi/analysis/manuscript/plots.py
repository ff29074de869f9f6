"""The report's plots as SVG and PDF, at the width of a journal's page."""

import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esbi.analysis.report.exhibits import NEUTRAL, Flow, Line, RowPlot, Scatter, Tick

SUFFIXES = (".svg", ".pdf")

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
"""As in report.css."""
_GREY, _RULE, _INK = "#8a93a0", "#dfe3e8", "#1d2430"
_WIDTH = 6.5
_TEXT_LINE = 0.16
"""These two are in inches."""
_STYLE = {
    "font.size": 8.5,
    # A term's dollar signs are not mathematics.
    "text.parse_math": False,
    # Text stays text, which publishers ask for and an editor can change.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
}


def draw(plot: RowPlot | Scatter | Flow, path: Path) -> bool:
    """Write a file for each of SUFFIXES. False if the font lacks one of the characters."""
    with (
        matplotlib.rc_context(matplotlib.rcParamsDefault | _STYLE),  # type: ignore[arg-type]
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        if isinstance(plot, Flow):
            figure = _flow(plot)
        else:
            figure = _rows(plot) if isinstance(plot, RowPlot) else _scatter(plot)
        for suffix in SUFFIXES:
            figure.savefig(path.with_suffix(suffix), bbox_inches="tight", pad_inches=0.05)
    return not any("missing from font" in str(each.message) for each in caught)


def _wrapped(lines: Sequence[str], width: int) -> str:
    return "\n".join(textwrap.fill(line, width) for line in lines)


def _ticks(ticks: Sequence[Tick]) -> tuple[list[float], list[str]]:
    return [tick.at for tick in ticks], [tick.label for tick in ticks]


def _rows(plot: RowPlot) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0.3, 0, 0.48, 1))
    beside, y, group = axes.get_yaxis_transform(), 0.0, ""
    for line in plot.lines:
        if line.group not in ("", group):
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.text(-0.62, y + 1, line.group, transform=beside, weight="bold", bbox=backing)
            y, group = y + 1.5, line.group
        label = _wrapped([line.label], 30)
        height = label.count("\n") + 1.5
        middle, y = y + height / 2, y + height
        axes.text(-0.62, middle, label, transform=beside, va="center")
        axes.text(1.46, middle, line.text, transform=beside, va="center", ha="right")
        _marks(axes, line, middle)
    figure.set_size_inches(_WIDTH, y * _TEXT_LINE)
    for tick in plot.ticks:
        colour = _INK if plot.kind == "odds" and tick.label == "1" else _RULE
        axes.axvline(tick.at, color=colour, linewidth=0.7, zorder=0)
    axes.set(xlim=(-0.5, 100.5), ylim=(y, 0), yticks=[], xlabel=plot.axis, frame_on=False)
    axes.set_xticks(*_ticks(plot.ticks))
    axes.tick_params(length=0)
    return figure


def _marks(axes: Axes, line: Line, y: float) -> None:
    colour = _GREY if line.colour == NEUTRAL else _COLOURS[line.colour % len(_COLOURS)]
    if line.at is None:
        return
    if line.interval is None:
        axes.barh(y, line.at, color=colour)
        return
    axes.plot(line.interval, [y, y], color=colour, linewidth=1.8, clip_on=False)
    axes.plot(line.at, y, "o", color=colour, markersize=5.5, clip_on=False)
    dots = [dot.at for dot in line.dots]
    axes.plot(dots, [y + 0.45] * len(dots), "o", color=colour, markersize=2.5, alpha=0.55)


def _scatter(plot: Scatter) -> Figure:
    figure = Figure((_WIDTH / 2, _WIDTH / 2))
    axes = figure.add_subplot(xlim=(0, 100), ylim=(0, 100), xlabel=plot.across, ylabel=plot.up)
    across, up, _ = zip(*plot.points, strict=True)
    axes.scatter(across, up, color=_COLOURS[0], alpha=0.55, linewidths=0, zorder=2)
    axes.set_xticks(*_ticks(plot.ticks))
    axes.set_yticks(*_ticks(plot.ticks))
    axes.grid(color=_RULE)
    axes.set_frame_on(False)
    axes.tick_params(length=0)
    return figure


def _flow(flow: Flow) -> Figure:
    """Down the page in lines of text, and across it in shares of its width."""
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))

    def box(lines: Sequence[str], x: float, top: float, width: float) -> float:
        text = _wrapped(lines, int(92 * width))
        height = text.count("\n") + 2
        outline = {"fill": False, "edgecolor": _INK, "linewidth": 0.8, "clip_on": False}
        axes.bar(x, height, width, top, **outline)  # type: ignore[arg-type]
        axes.text(x, top + height / 2, text, ha="center", va="center", linespacing=1.35)
        return top + height

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        style = {"arrowstyle": "-|>", "color": _INK, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", end, start, arrowprops=style)

    trunk, y = 0.25, 0.0
    for at, (step, lost) in enumerate(flow.steps):
        y = start = box([step], trunk, y, 0.44)
        if lost:
            y = box(lost, 0.77, start + 0.6, 0.46)
            arrow((trunk, (start + 0.6 + y) / 2), (0.54, (start + 0.6 + y) / 2))
        if at + 1 < len(flow.steps):
            arrow((trunk, start), (trunk, y := y + (0.6 if lost else 1.6)))
    if flow.arms:
        fork, share = y + 1, 1 / len(flow.arms)
        middles = [(at + 0.5) * share for at in range(len(flow.arms))]
        axes.plot([trunk, trunk], [y, fork], color=_INK, linewidth=0.8)
        axes.plot([min(middles[0], trunk), middles[-1]], [fork] * 2, color=_INK, linewidth=0.8)
        for x, arm in zip(middles, flow.arms, strict=True):
            arrow((x, fork), (x, fork + 1.4))
            y = max(y, box(arm, x, fork + 1.4, 0.92 * share))
    figure.set_size_inches(_WIDTH, y * _TEXT_LINE)
    axes.set(xlim=(0, 1), ylim=(y, 0))
    axes.set_axis_off()
    return figure
