"""The model-written wordings in `labels/`, and whether a phrase is one of them.

A file in `invented` is an index that a model made up, with its entries in full. Any other file is a
book's, and a row names an entry by its position in the book's index, and by a checksum
that finds it again if the reader comes to number the entries differently. Its wordings, any of
which is right, are parted by "/". In a wording:

    a, b, c…   are the entry's parts in printed order; a capital marks the one that has the head
    b:2, b-2   are the first two words of b, and b without them
    B1(of a)   is b with "of a" after its first word
    ^word      after all the wordings, names the head of a part of several words (held-out books)

So "Cba" makes "Banks, national: privileges of" into "privileges of national banks". Letter case,
number, articles and possessive pronouns are not compared.
"""

import csv
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from esbi.core.book import IndexEntry
from esbi.core.plurals import number_key
from esbi.core.words import ARTICLES, WORD, fold
from esbi.terms.sources.human.natural_order.parts import POSSESSIVES, split

FOLDER = Path(__file__).with_name("labels")

_ITEM = re.compile(
    r"(?P<link>\b(?![a-h]+\b)(?![a-h]+[A-H])[a-z]{2,}\b|'s|,)"
    r"|(?P<part>[a-hA-H])(?::(?P<end>\d)|-(?P<start>\d)|(?P<gap>\d)\((?P<inside>[^()]*)\))?"
)
_TOKEN = re.compile(rf"{WORD.pattern}|,")
_PLURAL_POSSESSIVE = re.compile(r"s'(?= |$)")
_UNCOMPARED = ARTICLES | POSSESSIVES

Key = tuple[str, ...]


class Wording(NamedTuple):
    key: Key
    heads: frozenset[Key]
    """The words that may be its head."""


def key(text: str) -> Key:
    text = _PLURAL_POSSESSIVE.sub("s's", fold(text)).replace(" 's", "'s")
    words = [word for word in _TOKEN.findall(text) if word not in _UNCOMPARED]
    return tuple(map(number_key, words[1:] if words[:1] == ["on"] else words))


def head_key(word: str) -> Key:
    return key(word.replace(",", ""))


def is_right(text: str, head: str, wordings: Sequence[Wording]) -> bool:
    return any(key(text) == each.key and head_key(head) in each.heads for each in wordings)


def checksum(entry: IndexEntry) -> str:
    parts = f"{split(entry.heading)}{split(entry.subheading)}"
    return f"{zlib.crc32(parts.encode()) & 0xFFFFFF:06x}"


def _expand(code: str, parts: list[str], heads: list[str]) -> Iterator[str]:
    for item in _ITEM.finditer(code):
        if item["link"]:
            yield item["link"]
        else:
            words = parts[ord(item["part"].lower()) - ord("a")].split()
            words = words[int(item["start"] or 0) : int(item["end"] or len(words))]
            heads += words * item["part"].isupper()
            gap = int(item["gap"] or 0)
            yield from (*words[:gap], *_expand(item["inside"] or "", parts, heads), *words[gap:])


def wordings(entry: IndexEntry, codes: str) -> list[Wording]:
    parts, found = split(entry.heading) + split(entry.subheading), []
    codes, *named = codes.split(" ^")
    for code in codes.split("/"):
        heads: list[str] = []
        text = " ".join(_expand(code, parts, heads))
        keys = frozenset(map(head_key, heads))
        found.append(Wording(key(text), keys.intersection(map(head_key, named)) or keys))
    return found


def read_labels(file: Path, index: Sequence[IndexEntry]) -> dict[int, list[Wording]]:
    """By position in the index. A label whose entry the index no longer has is left out."""
    sums = list(map(checksum, index))
    labels = {}
    with file.open(encoding="utf-8", newline="") as lines:
        for line in csv.DictReader(lines, delimiter="\t"):
            rows = [row for row, each in enumerate(sums) if each == line["checksum"]]
            if rows:
                row = min(rows, key=lambda row: abs(row - int(line["row"])))
                labels[row] = wordings(index[row], line["wordings"])
    return labels


def read_invented(file: Path) -> tuple[list[IndexEntry], dict[int, list[Wording]]]:
    with file.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    index = [IndexEntry(row["heading"], row["subheading"]) for row in rows]
    return index, {at: wordings(index[at], row["wordings"]) for at, row in enumerate(rows)}
