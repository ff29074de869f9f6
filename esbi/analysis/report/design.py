"""A study's design in words, for the plan and for a paper's methods."""

from esbi.analysis.figures.values import Figures
from esbi.core.protocol import Condition, Protocol
from esbi.core.words import counted, listed


def condition_in_words(condition: Condition) -> str:
    if condition.interface == "fulltext":
        return "a search of the full text, stemmed and ranked by BM25"
    if condition.interface == "printed":
        return f"the index of {condition.sources[0]}, laid out as a book prints it"
    merged = ", merged and not labelled by source" * (len(condition.sources) > 1)
    return f"a searchable list of the terms of {listed(condition.sources)}{merged}"


def order_in_words(protocol: Protocol) -> str:
    return {
        "random": f"in a random order for each subject (seed {protocol.seed})",
        "fixed": "in a fixed order",
        "latin": "in an order given by a balanced Latin square",
    }[protocol.order]


def settings_in_words(source: Figures) -> str:
    """With the names that study.toml has."""
    shown = {
        name: " ".join(map(str, value)) or "none" if isinstance(value, list) else value
        for name, value in source["settings"].items()
    }
    return ", ".join([*source["files"], *(f"{name} = {value}" for name, value in shown.items())])


def losses_in_words(flow: Figures) -> str:
    """Empty if every run that began was analysed."""
    lost = [f"{n:,} {why[0].lower()}{why[1:]}" for step in flow["lost"] for why, n in step.items()]
    began, left_out = counted(flow["began"], "run"), flow["began"] - flow["analysed"]
    verb = "was" if left_out == 1 else "were"
    return f"Of {began} begun, {left_out:,} {verb} left out ({'; '.join(lost)})." * bool(lost)
