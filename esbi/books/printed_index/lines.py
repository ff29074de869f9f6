"""The layout of a printed index: which lines continue an entry, and which begin one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from esbi.books.printed_index.locators import LINK_TAG, is_locators, split_locators
from esbi.core.words import FUNCTION_WORDS

SOFT_HYPHEN = "\ufffe"
SAME_INDENT = 0.45
SEE = re.compile(
    r"(?<![^\s(\[,.;:—])(?:(?P<also>(?:see also|see too|cf\.)(?: under)?)|see under|see|vide)"
    r"(?:[:,]? |$)",
    re.IGNORECASE,
)
LETTER_HEADING = re.compile(
    r"[-—–\[ ]{0,3}(?:[^\W\d_]|[#_])(?:(?:,? |[-–/])[A-Z]){0,3}[-—–\].: ]{0,3}|XYZ"
    r"|(?i:symbols?|numbers|numerics?|numerals|non-alphabetical|0[-–]9|symbols (?:and|&) numbers)"
)

_FURNITURE = re.compile(
    r"(?i:(?:(?:index )?entry|term|subject|topic|heading), (?:section|pages?))"
    r"|PAGES?\.?|INDEX\.?|THE END\.?|FINIS\.?|[\s*_=~.,·•—–-]*|```\w*"
)
_CONTINUED = re.compile(
    r"(?i)(?:,? ?[(\[] ?cont(?:inued|['’]?d)?\.? ?[)\]]"
    r"|(?:,|\.? ?(?:[—–]|--)) ?cont(?:inued|['’]?d\.?|\.)(?=[.:,]?$))\.?"
)
_LEADER = re.compile(
    r"\t|(?>(?:\. ?){4,})|(?<![\w.])\.\.\.(?= ?\d)"
    r"|(?<=\w)—(?=Ch(?:ap(?:ter)?)?s?\.? [\dIVXL])"
    r"|(?:\. ){2,3}(?=\d)|(?>(?:[…·] ?){2,})|…(?= ?\d)|(?<=\S) {2,}+(?=\d)"
)
_COMMAS = re.compile(r":?(?>(?: ?,)+)")
_COMMA_IN_QUOTES = re.compile(r",([\"”’'])(?= |$)")
# Dashes that stand for the heading above, and the bullets of a list.
_DITTO = re.compile(
    r"(?:[—―⸺⸻─]++|[-–‒_]{2,}+(?=[ ,])"
    r'|(?:[-–‒"”„〃•*»]|\'\')(?=,? \D)|do\.(?=,? [a-z]))[ ,]*+'
)
_TYPED_DASH = re.compile(r"^( *)--(?=[^\W\d])")
_SUFFIX = re.compile(r"(?:(?:ff?|nn?|(?:et )?seqq?)\.(?:[,;]|$)|note;)")
_NUMBER_AFTER_COMMA = re.compile(r"^\D*, ?[\d\x02]")
_LINK_AFTER_SPACE = re.compile(r"[^\x02]*\t\d+\x02")
_NUMBER_AFTER_SPACE = re.compile(r"[^\d\s,] \d[\d, –-]{0,200}$")


class IndexLine(NamedTuple):
    """A printed line. An empty one stands for the space between paragraphs."""

    text: str
    indent: float = 0
    """From the column's left edge: in characters, or in ems for a PDF."""


@dataclass
class Item:
    """An entry or sub-entry, with the lines that it wraps onto."""

    indent: float
    parts: list[str]
    after_gap: bool = False

    @property
    def text(self) -> str:
        return "".join(self.parts).replace(SOFT_HYPHEN, "-")

    def join(self, text: str) -> None:
        last = self.parts[-1]
        if last.endswith(SOFT_HYPHEN):
            broken_word = last[-2:-1].isalpha() and text[0].islower()
            self.parts[-1] = last[:-1] + ("" if broken_word else "-")
        elif not (last.endswith(("-", "–")) or text.startswith(("–", ","))):
            starts_list = is_locators(text.partition(";")[0]) and last[-1] not in ",;:"
            self.parts.append(", " if starts_list else " ")
        self.parts.append(text)


class _Line(NamedTuple):
    text: str
    indent: float
    after_gap: bool
    located: bool
    """It ends in a locator."""
    bare: bool
    """It begins with locators, not with words."""

    @property
    def at_margin(self) -> bool:
        return self.indent <= SAME_INDENT

    @property
    def step(self) -> int:
        return round(self.indent * 2)


class Layout:
    """What the whole index shows of its habits, and the items that follow from them."""

    def __init__(self, lines: Iterable[IndexLine]) -> None:
        lines = list(lines)
        tidy = list(_without_repeats(_from_margin([_tidy(line) for line in _with_dashes(lines)])))
        texts = [line.text for line in tidy if line.text]
        with_comma = sum(bool(_NUMBER_AFTER_COMMA.search(text)) for text in texts)
        with_space = sum(bool(_NUMBER_AFTER_SPACE.search(text[-220:])) for text in texts)
        linked = sum(bool(_LINK_AFTER_SPACE.match(line.text)) for line in lines)
        with_comma, with_space = with_comma - linked, with_space + linked
        self.spaced = with_space > with_comma and with_space >= len(texts) / 3
        """No comma stands between an entry and its first locator."""
        self._lines = self._described(tidy)
        self.has_locators = sum(line.located for line in self._lines) > len(self._lines) / 5
        lengths = sorted(len(LINK_TAG.sub("", text)) for text in texts)
        self._width = lengths[len(lengths) * 49 // 50] if lengths else 0
        # Lines whose part is beyond doubt show what each indent is used for.
        self._entries_at: Counter[int] = Counter()
        self._turnovers_at: Counter[int] = Counter()
        for before, line in pairwise(self._lines):
            if line.bare or before.text.endswith(SOFT_HYPHEN):
                self._turnovers_at[line.step] += 1
            elif before.located and not before.text.endswith(","):
                self._entries_at[line.step] += 1

    def items(self) -> list[Item]:
        items: list[Item] = []
        before: _Line | None = None
        in_see = under_colon = in_list = False
        for line in self._lines:
            if before and in_list and before.text.endswith(";") and not line.bare:
                items.append(Item(items[-1].indent, [line.text]))
                in_see = False
            elif before and self._opens_list(before, line, items[-1], in_see):
                items.append(Item(items[-1].indent + 1, [line.text]))
                in_see, in_list = False, True
            elif before and self._continues(before, line, items[-1], in_see):
                items[-1].join(line.text)
            elif before and _is_unindented_subentry(before, line, under_colon):
                items.append(Item(1, [line.text]))
                in_see = False
            else:
                items.append(Item(line.indent, [line.text], line.after_gap))
                in_see, under_colon = False, line.at_margin and line.text.endswith(":")
                in_list = False
            in_see = (in_see or bool(SEE.search(line.text))) and not line.located
            before = line
        return items

    def _described(self, tidy: list[IndexLine]) -> list[_Line]:
        filled = [at for at, line in enumerate(tidy) if line.text]
        lines: list[_Line] = []
        last_kept = -2
        for at, following in zip_longest(filled, filled[1:]):
            text, indent = tidy[at]
            before = lines[-1] if last_kept == at - 1 else None
            # A line may break inside a locator, before the "f." of "155 f.".
            if (
                before
                and (before.located or before.text.endswith(" et"))
                and (suffix := _SUFFIX.match(text))
            ):
                before = lines[-1] = before._replace(
                    text=f"{before.text} {suffix[0]}", located=True
                )
                text, last_kept = text[suffix.end() :].strip(), at
                if not text:
                    continue
            if _is_letter_heading(tidy[at], before, tidy[following].indent if following else 0):
                continue
            first = SEE.split(text.partition(";")[0], 1)[0].rstrip(f"-–(: {SOFT_HYPHEN}")
            last = text.rstrip(",;: ").rpartition(";")[2]
            located = is_locators(last) or bool(split_locators(last, self.spaced)[1])
            lines.append(_Line(text, indent, before is None, located, is_locators(first)))
            last_kept = at
        return lines

    def _opens_list(self, before: _Line, line: _Line, item: Item, in_see: bool) -> bool:
        """Whether the line is a first sub-entry that is not set in, as its fellows after it are."""
        return (
            self._hangs_first_subentries
            and not in_see
            and len(item.parts) == 1
            and _awaits_subentry(before, line)
        )

    @cached_property
    def _hangs_first_subentries(self) -> bool:
        pairs = [pair for pair in pairwise(self._lines) if _awaits_subentry(*pair)]
        return sum(not self._full(*pair) for pair in pairs) > max(len(pairs) / 2, 1)

    def _continues(self, before: _Line, line: _Line, item: Item, in_see: bool) -> bool:
        deeper = line.indent > item.indent + SAME_INDENT
        hanging = deeper or (not line.at_margin and line.indent > item.indent - SAME_INDENT)
        end = before.text[-1]
        if end == SOFT_HYPHEN:
            return True
        # At the margin, "80386, 25" is an entry unless the line before is waiting for it.
        waiting = end in ",-–" or not (before.located or in_see or line.after_gap)
        if line.bare and (hanging or waiting):
            return True
        if end == ";" and not self.has_locators and line.text[0].islower():
            return True
        if line.after_gap or end == ":":
            return False
        full = self._full(before, line)
        if end in "-–" and before.text[-2:-1].isalnum() and (hanging or full):
            return True
        runs_in = line.located and ";" in before.text and (hanging or self._is_paragraphed)
        if in_see and not runs_in:
            return self._continues_targets(before, line, deeper)
        if not self.has_locators:
            return self._width >= 50 and full and (deeper or self._is_paragraphed)
        if before.located or end == ";":
            return deeper and line.text.startswith("(") and not line.located
        mid_run_in = hanging and ";" in before.text
        if deeper:
            return mid_run_in or bool(SEE.match(line.text)) or self._wraps(before, line)
        # Words with neither a locator nor a sub-entry are an unfinished entry.
        return (full or mid_run_in) and end != "."

    def _continues_targets(self, before: _Line, line: _Line, deeper: bool) -> bool:
        if line.located or SEE.match(line.text) or before.text.endswith("."):
            return False
        if before.text.lower().endswith((",", ";", " see", " also", " and", " under")):
            return not line.at_margin or self._full(before, line)
        return deeper and self._wraps(before, line)

    @cached_property
    def _is_paragraphed(self) -> bool:
        return sum(line.after_gap for line in self._lines[1:]) > len(self._lines) / 6

    def _full(self, before: _Line, line: _Line) -> bool:
        """Whether the next word might not have fitted on the line before."""
        needed = before.indent + len(before.text) + 1 + len(line.text.partition(" ")[0])
        return needed >= max(0.8 * self._width, 25)

    def _wraps(self, before: _Line, line: _Line) -> bool:
        """Whether an indented line goes on with the words above it, or is a sub-entry of them."""
        entries, turnovers = self._entries_at[line.step], self._turnovers_at[line.step]
        may_wrap = any(self._entries_at) and not before.text.endswith(",")
        if turnovers > 4 * entries and (self._full(before, line) or may_wrap):
            return True
        if before.text.rpartition(" ")[2] in FUNCTION_WORDS and self._full(before, line):
            return True
        if entries > 4 * turnovers or before.text.endswith(","):
            return False
        return self._width >= 30 and self._full(before, line)


def _is_letter_heading(line: IndexLine, before: _Line | None, next_indent: float) -> bool:
    """The language C has sub-entries, and "vitamin A" may wrap before its letter."""
    if not LETTER_HEADING.fullmatch(line.text) or line.indent <= SAME_INDENT < next_indent:
        return False
    if before is None or line.indent <= SAME_INDENT:
        return True
    waiting = before.text.endswith(",") or not (before.located or SEE.search(before.text))
    return not waiting


def _awaits_subentry(before: _Line, line: _Line) -> bool:
    waits = before.text.endswith(",") and not (before.located or SEE.search(before.text))
    return (
        waits and not (line.bare or line.after_gap) and line.indent <= before.indent + SAME_INDENT
    )


def _is_unindented_subentry(before: _Line, line: _Line, under_colon: bool) -> bool:
    """After "Agassiz:" or "Agassiz, 4;" some books leave the sub-entries at the margin."""
    if not line.at_margin:
        return False
    if line.text[0].islower():
        return under_colon or before.text.endswith(";")
    return under_colon and not line.after_gap and not line.text.endswith(":")


def _with_dashes(lines: list[IndexLine]) -> list[IndexLine]:
    """Tell "--of birds", a sub-entry, from "--help", a program's option."""
    dashed = [line.text.partition(",")[0] for line in lines if _TYPED_DASH.match(line.text)]
    phrases = sum(
        not FUNCTION_WORDS.isdisjoint(text.lower().strip(" -").split()) for text in dashed
    )
    if phrases <= len(dashed) / 5:
        return lines
    return [line._replace(text=_TYPED_DASH.sub(r"\1— ", line.text)) for line in lines]


def _tidy(line: IndexLine) -> IndexLine:
    """With commas for leaders, and an indent for each ditto mark."""
    text = " ".join(_LEADER.sub(", ", line.text.strip().replace("\xad", "")).split())
    text = _COMMA_IN_QUOTES.sub(r"\1,", _COMMAS.sub(",", text))
    start = dittos = 0
    while (ditto := _DITTO.match(text, start)) and ditto.end() < len(text):
        start, dittos = ditto.end(), dittos + 1
    text = text[start:-1].replace(SOFT_HYPHEN, "") + text[-1:]
    return IndexLine("" if _FURNITURE.fullmatch(text) else text, line.indent + 2 * dittos)


def _from_margin(lines: list[IndexLine]) -> list[IndexLine]:
    """The margin is the least indent that is common: a title or a note may stand further out."""
    indents = [
        line.indent for line in lines if line.text and not LETTER_HEADING.fullmatch(line.text)
    ]
    counts = Counter(map(round, indents))
    least = min(
        (indent for indent, count in counts.items() if count * 50 >= len(indents)), default=0
    )
    margin = min((indent for indent in indents if round(indent) == least), default=0)
    return [IndexLine(text, max(indent - margin, 0)) for text, indent in lines]


def _without_repeats(lines: list[IndexLine]) -> Iterator[IndexLine]:
    """A heading comes again, marked "(continued)", at the top of a column."""
    for line in lines:
        if not (mark := _CONTINUED.search(line.text) if "ont" in line.text.lower() else None):
            yield line
        elif rest := line.text[mark.end() :].lstrip(" ,:;—"):
            # It is followed by more locators, or by the next sub-entry.
            between = ", " if is_locators(rest) else ": "
            yield line._replace(text=(line.text[: mark.start()] + between + rest).lstrip(",: "))
