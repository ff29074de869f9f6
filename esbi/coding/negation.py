"""The words that a text denies. Whether denial matters to the codes is left to training."""

import re

from esbi.core.words import fold

_REACH = 6
_NEGATIONS = fold(
    """no not never neither nor without denies denied sin ni niega nunca kein keine keinen keiner
    keinem nicht ohne weder pas sans aucun aucune non senza nessun nessuna não sem nem geen niet
    zonder ingen inte ikke utan uden uten nie bez нет не без"""
).split()
_DENIED = re.compile(rf"\b(?:{'|'.join(_NEGATIONS)})\b(?:[ ,-]+\w+){{1,{_REACH}}}")


def denied(text: str) -> str:
    """Each negation with the few words that follow in its clause, a line for each."""
    return "\n".join(_DENIED.findall(fold(text)))
