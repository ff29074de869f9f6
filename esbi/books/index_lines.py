"""The layout of a printed index: which lines continue an entry, and which begin one."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from esbi.books.locators import LINK_TAG, is_locators, split_locators
from esbi.core.words import FUNCTION_WORDS

SOFT_HYPHEN = "\ufffe"
SAME_INDENT = 0.45
SEE = re.compile(
    r"(?<![^\s(\[,.;:—])(?:(?P<also>(?:see also|see too|cf\.|compare)(?: under)?)"
    r"|see under|see|vide)(?:[:,]? |$)",
    re.IGNORECASE,
)

_LETTER = re.compile(
    r"[-—–\[ ]{0,3}[^\W\d_](?:(?:,? |[-–/])[A-Z]){0,3}[-—–\].: ]{0,3}"
    r"|(?i:symbols?|numbers|numerics?|numerals|non-alphabetical|0[-–]9|symbols (?:and|&) numbers)"
)
_CONTINUED = re.compile(r"[ ,—–-]{0,3}[(\[—–-] ?cont(?:inued|'d|’d|d?\.?)[)\]]?[.:,]?$", re.I)
_LEADER = re.compile(r"\t|(?:\. ?){3,}+|…++|(?<=\S) {2,}+(?=\d)")
_DITTO = re.compile(r'(?:—++|[-–]{2,}+(?=[ ,])|[-–"„〃](?= ))[ ,]*+')
_WORDY = re.compile(r"[^\s*_=~.·•—–-]")


class IndexLine(NamedTuple):
    """A printed line. An empty one stands for the space between paragraphs."""

    text: str
    indent: float = 0
    """From the column's left edge: in characters, or in ems for a PDF."""


@dataclass
class Item:
    """An entry or sub-entry, with the lines that it wraps onto."""

    indent: float
    parts: list[str] = field(default_factory=list)
    closed: bool = False
    """It follows a space between paragraphs."""

    @property
    def text(self) -> str:
        return "".join(self.parts)


class _Line(NamedTuple):
    text: str
    indent: float
    after_gap: bool
    located: bool
    """It ends in a locator."""
    bare: bool
    """It begins with locators, not with words."""


class Layout:
    """What the whole index shows of its habits, and the items that follow from them."""

    def __init__(self, lines: Iterable[IndexLine]) -> None:
        tidy = [(_tidy(line.text), line.indent) for line in lines]
        texts = [text for text, _ in tidy if text]
        with_comma = sum(bool(re.search(r"[^\d\s], ?[\d\x02]", text)) for text in texts)
        with_space = sum(bool(re.search(r"[^\d\s,] \d[\d, –-]{0,200}$", text)) for text in texts)
        self.spaced = with_space > with_comma and with_space >= len(texts) / 3
        self._lines = self._described(tidy)
        self.has_locators = sum(line.located for line in self._lines) > len(self._lines) / 5
        lengths = sorted(len(LINK_TAG.sub("", text)) for text in texts)
        self._width = lengths[len(lengths) * 49 // 50] if lengths else 0
        self._entry_indents: Counter[int] = Counter()
        self._turnover_indents: Counter[int] = Counter()
        for before, line in zip(self._lines, self._lines[1:], strict=False):
            if line.bare or before.text.endswith(SOFT_HYPHEN):
                self._turnover_indents[round(line.indent * 2)] += 1
            elif before.located and not before.text.endswith(","):
                self._entry_indents[round(line.indent * 2)] += 1

    def _described(self, tidy: list[tuple[str, float]]) -> list[_Line]:
        counts = Counter(round(indent) for text, indent in tidy if text)
        usual = [indent for indent, count in counts.items() if count * 20 >= counts.total()]
        lowest = min(usual, default=0)
        margin = min(
            (indent for text, indent in tidy if text and round(indent) == lowest), default=0
        )
        lines: list[_Line] = []
        gap = True
        for text, indent in tidy:
            indent = max(indent - margin, 0)
            bare = is_locators(
                SEE.split(text.partition(";")[0], 1)[0].rstrip("-–(. " + SOFT_HYPHEN)
            )
            open_before = (
                bool(lines) and not gap and (indent > SAME_INDENT or lines[-1].text[-1] == ",")
            )
            if not _WORDY.search(text) or (
                _LETTER.fullmatch(text) and not (open_before and self._tail(text, lines[-1]))
            ):
                gap = True
                continue
            if _CONTINUED.search(text[-20:]):
                continue
            while (ditto := _DITTO.match(text[:40])) and text[ditto.end() :] and indent < 20:
                text, indent = text[ditto.end() :], indent + 2
            last = text.rstrip(",;: ").rpartition(";")[2]
            located = is_locators(last) or bool(split_locators(last, self.spaced)[1])
            lines.append(_Line(text, indent, gap, located, bare))
            gap = False
        return lines

    @staticmethod
    def _tail(text: str, before: _Line) -> bool:
        """Whether a lone letter ends the line before, and so is no letter heading."""
        return text.islower() or not (before.located or SEE.search(before.text))

    def items(self) -> list[Item]:
        items: list[Item] = []
        before: _Line | None = None
        in_see = False
        # Under "Agassiz:", some books leave the sub-entries at the margin.
        under_colon = False
        for line in self._lines:
            if before and self._continues(line, before, items[-1], in_see):
                _join(items[-1], line.text)
            else:
                indent, in_see = line.indent, False
                if indent <= SAME_INDENT:
                    goes_on = before and before.text.endswith((":", ";")) and not line.after_gap
                    if goes_on or (under_colon and self._stays_under(line)):
                        indent = 1
                    else:
                        under_colon = line.text.endswith(":")
                else:
                    under_colon = False
                items.append(Item(indent, [line.text], line.after_gap))
            in_see = (in_see or bool(SEE.search(line.text))) and not line.located
            before = line
        return items

    def _stays_under(self, line: _Line) -> bool:
        return line.text[0].islower() or not line.after_gap

    def _continues(self, line: _Line, before: _Line, item: Item, in_see: bool) -> bool:
        deeper = line.indent > item.indent + SAME_INDENT
        hanging = deeper or (line.indent > SAME_INDENT and line.indent > item.indent - SAME_INDENT)
        end = before.text[-1]
        if end == SOFT_HYPHEN:
            return True
        if line.bare and (
            hanging or end in ",-–" or not (before.located or in_see or line.text.count(",") == 1)
        ):
            return True
        if line.after_gap or end == ":":
            return False
        if end in "-–" and before.text[-2:-1].isalnum() and (hanging or self._full(before, line)):
            return True
        if in_see:
            return (
                deeper
                and not line.located
                and end != "."
                and not SEE.match(line.text)
                and (end in ",;" or self._wraps(before, line))
                or (
                    hanging
                    and bool(SEE.search(before.text[-9:] + " "))
                    and before.text.lower().endswith(("see", "also"))
                )
            )
        if not self.has_locators:
            return (
                self._width >= 50
                and self._full(before, line)
                and (deeper or self._runs_on(before, line))
            )
        if before.located or end == ";":
            return False
        if deeper:
            return (
                ";" in before.text or SEE.match(line.text) is not None or self._wraps(before, line)
            )
        # Words with neither a locator nor a sub-entry are an unfinished entry.
        return hanging or (self._full(before, line) and end != ".")

    def _runs_on(self, before: _Line, line: _Line) -> bool:
        return not before.text.endswith(".") or not line.after_gap

    def _full(self, before: _Line, line: _Line) -> bool:
        """Whether the next word might not have fitted on the line before."""
        needed = before.indent + len(before.text) + 1 + len(line.text.partition(" ")[0])
        return needed >= max(0.8 * self._width, 25)

    def _wraps(self, before: _Line, line: _Line) -> bool:
        """Whether an indented line goes on with the words above it, or is a sub-entry of them."""
        step = round(line.indent * 2)
        entries, turnovers = self._entry_indents[step], self._turnover_indents[step]
        if turnovers > 4 * entries:
            return True
        if before.text.rpartition(" ")[2] in FUNCTION_WORDS and self._full(before, line):
            return True
        if entries > 4 * turnovers or before.text.endswith(","):
            return False
        return self._width >= 30 and self._full(before, line)


def _tidy(text: str) -> str:
    text = " ".join(_LEADER.sub(", ", text.strip().replace("\xad", "")).split())
    text = re.sub(r"[,:]?(?: ?,)++", ",", text)
    return text[:-1].replace(SOFT_HYPHEN, "") + text[-1:]


def _join(item: Item, text: str) -> None:
    last = item.parts[-1]
    if last.endswith(SOFT_HYPHEN):
        broken_word = last[-2:-1].isalpha() and text[0].islower()
        item.parts[-1] = last[:-1] + ("" if broken_word else "-")
    elif not (last.endswith(("-", "–")) or text.startswith(("–", ","))):
        starts_list = is_locators(text.partition(";")[0]) and last[-1] not in ",;:"
        item.parts.append(", " if starts_list else " ")
    item.parts.append(text)
