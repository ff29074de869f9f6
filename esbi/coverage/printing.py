"""A comparison as Markdown tables that also read well in a terminal."""

from collections.abc import Iterator, Sequence

from esbi.coverage.comparison import Comparison
from esbi.coverage.scores import MEASURES
from esbi.coverage.statistics import Estimate

_ROUGE = ("rouge1", "rougeL")
_NONE = "–"


def format_comparison(comparison: Comparison) -> str:
    opening = "\n".join([f"Reference answers: {comparison.answers:,}.", *comparison.notes])
    return "\n\n".join([opening, *_tables(comparison)])


def _tables(comparison: Comparison) -> Iterator[str]:
    kinds = comparison.kinds
    measures = [m for m in MEASURES if any(m in kind.scores for kind in kinds.values())]

    coverages = [measure for measure in measures if measure not in _ROUGE]
    yield _table(
        "Mean coverage",
        ["Text", "Answers", *(MEASURES[measure] for measure in coverages)],
        [
            [name, f"{kind.n:,}", *(_mean(kind.scores.get(m), kind.n) for m in coverages)]
            for name, kind in kinds.items()
        ],
    )
    yield _table(
        "ROUGE, with 95% bootstrap intervals",
        ["Text", *(MEASURES[measure] for measure in _ROUGE)],
        [[name, *(_interval(kind.scores[m]) for m in _ROUGE)] for name, kind in kinds.items()],
    )
    if comparison.tests:
        yield _table(
            "Paired Wilcoxon tests, two-sided",
            ["Texts", "Measure", "Pairs", "Mean difference", "z", "p"],
            [
                [f"{first} − {second}", MEASURES[m], f"{n:,}", f"{mean:+.3f}", f"{z:.2f}", _p(p)]
                for (first, second, m), (n, mean, z, p) in comparison.tests.items()
            ],
            labels=2,
        )
    yield _table(
        "Compression factors",
        ["Text", "Words per word of the reference"],
        [[name, _number(kind.compression, 1)] for name, kind in kinds.items()],
    )
    if tasks := {name: kind.task for name, kind in kinds.items() if kind.task}:
        yield _table(
            "Concepts of the chosen types",
            ["Text", "Answers that name one", "Recall", "Precision"],
            [[name, f"{n:,}", *map(_number, shares)] for name, (n, *shares) in tasks.items()],
        )
    if graded := {
        n: kind.grade_correlations for n, kind in kinds.items() if kind.grade_correlations
    }:
        yield _table(
            "Correlation with the grades",
            ["Text", "Measure", "Pearson's r"],
            [[name, MEASURES[m], _number(r)] for name in graded for m, r in graded[name].items()],
            labels=2,
        )


def _number(value: float | None, places: int = 3) -> str:
    return _NONE if value is None else f"{value:.{places}f}"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else _number(p)


def _mean(score: Estimate | None, answers: int) -> str:
    if score is None:
        return _NONE
    return _number(score.mean) + (f" (n = {score.n:,})" if score.n < answers else "")


def _interval(score: Estimate) -> str:
    bounds = "" if score.low is None else f" ({_number(score.low)}–{_number(score.high)})"
    return _number(score.mean) + bounds


def _table(title: str, header: Sequence[str], rows: list[list[str]], labels: int = 1) -> str:
    """The first `labels` columns are set left, and the figures right."""
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in r] for r in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * w if at < labels else f"{':':->{w}}" for at, w in enumerate(widths)])
    lines = (
        " | ".join(f"{c:{'<' if at < labels else '>'}{widths[at]}}" for at, c in enumerate(row))
        for row in cells
    )
    return f"## {title}\n\n" + "\n".join(f"| {line} |" for line in lines)
