"""Figures as a reader wants them."""

from collections.abc import Callable, Iterable

from esbi.analysis.figures.values import Figures

MISSING = "–"
SIGNIFICANT = 0.05


def number(value: float | None, digits: int = 0) -> str:
    return MISSING if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def percent(share: float | None, digits: int = 0) -> str:
    return MISSING if share is None else f"{share:.{digits}%}"


def ratio(value: float) -> str:
    if value < 0.001:
        return "under 0.001"
    return number(value, 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3)


def odds(result: Figures) -> str:
    if result["odds"] is None:
        return MISSING
    return f"{ratio(result['odds'])} ({ratio(result['low'])} to {ratio(result['high'])})"


def p_value(test: Figures) -> str:
    if (p := test.get("p")) is None:
        return MISSING
    return "< 0.0001" if p < 0.0001 else number(p, 4 if p < 0.001 else 3)


def p_clause(test: Figures) -> str:
    return f"p {p_value(test)}" if p_value(test).startswith("<") else f"p = {p_value(test)}"


def t_cell(test: Figures) -> str:
    if "reason" in test:
        return MISSING
    return f"t({test['df']:.0f}) = {number(test['statistic'], 2)}, {p_clause(test)}"


def significant(test: Figures) -> bool:
    return test.get("p") is not None and test["p"] < SIGNIFICANT


def clear(test: Figures) -> bool:
    """Once the number of tests is allowed for."""
    return test.get("p_corrected", 1) < SIGNIFICANT


def corrected_p(test: Figures) -> Figures:
    return {"p": test.get("p_corrected")}


def interval(value: float | None, ends: Figures, show: Callable[[float | None], str]) -> str:
    if ends.get("low") is None:
        return show(value)
    return f"{show(value)} ({show(ends['low'])} to {show(ends['high'])})"


def titled(title: str, condition: str) -> str:
    return f"{title}, in the condition “{condition}”" if condition else title


def against(pair: str) -> str:
    return pair.replace(":", " against ")


def question_name(question: str) -> str:
    return question or "training"


def reasons(results: Iterable[Figures]) -> str:
    """Why a table has dashes."""
    found = dict.fromkeys(result["reason"] for result in results if "reason" in result)
    return f"A dash marks what cannot be given. {' '.join(found)}" if found else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
