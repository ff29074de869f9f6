"""The signs by name with their remedies, and what the searches for them share."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from typing import Any

from esbi.core.book import AuditFinding

_MARK_INDEX = "Say where the index starts and ends (book.index_starts, book.index_ends)."
_CORRECT_INDEX = (
    "Save the index with `esbi read-index --out`, correct it, and use that file (book.index)."
)
_MARK_BODY = "Say where the text starts and ends (book.body_starts, book.body_ends)."
_OTHER_FILE = "Use the book in another format, if there is one."

_REMEDIES = {
    "index-gap": _MARK_INDEX,
    "index-order": _CORRECT_INDEX,
    "index-numbers": _CORRECT_INDEX,
    "index-prose": "Say where the index ends (book.index_ends).",
    "index-markup": _CORRECT_INDEX,
    "index-pages": "Use a copy of the book with the page numbers that the index was made for.",
    "index-in-text": _MARK_INDEX,
    "contents-in-text": _MARK_BODY,
    "page-labels": "If the book is a folder, give the order of its files (book.order).",
    "long-pages": "If that is no part of the book, say where the text ends (book.body_ends).",
    "furniture": _OTHER_FILE,
    "code-in-prose": _OTHER_FILE,
    "not-words": "If it is a PDF, run it through OCR. Otherwise save the file as UTF-8.",
}


SIGNS = tuple(_REMEDIES)


def relevant(findings: Iterable[AuditFinding], sources: Collection[str]) -> list[AuditFinding]:
    """Those about the entries matter only to a study that takes terms from the index."""
    return [
        found
        for found in findings
        if "HUM" in sources or found.sign == "index-in-text" or not found.sign.startswith("index")
    ]


def finding(sign: str, spoils: bool, problem: str, page: str = "") -> AuditFinding:
    return AuditFinding(sign, spoils, problem, _REMEDIES[sign], page)


def longest_rise(keys: Iterable[Any]) -> list[Any]:
    """As many keys as the longest subsequence that never falls, each the least that can end one."""
    ends: list[Any] = []
    for key in keys:
        at = bisect_right(ends, key)
        ends[at : at + 1] = [key]
    return ends


def quoted(examples: Iterable[str]) -> str:
    """Two of them, from across the list."""
    listed = list(examples)
    chosen = listed[:: max(len(listed) // 2, 1)][:2]
    return " and ".join(f"“{text[:60]}{'…' * (len(text) > 60)}”" for text in chosen)
