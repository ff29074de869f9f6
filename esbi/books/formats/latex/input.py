"""The text still to be read: files and macro bodies, the newest on top."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import BookError

MAX_NESTING = 100
"""Of files in files, macros in macros and braces in braces."""
MAX_EXPANSIONS = 500_000
MAX_CHARACTERS = 50_000_000
"""Of all files and all that their macros expand to."""
MAX_UNCLOSED = 20
"""Arguments with no closing brace. Up to here each gets a remark."""

_BLANK = r"[ \t]*+(?:\n(?![ \t]*\n)[ \t]*+)?"
_COMMENT = r"%[^\n]*+(?:\n[ \t]*+(?!\n))?"
_TOKEN = re.compile(
    r"(?P<text>(?>(?:[^\\{}$%&~#^_\n]++|\n(?![ \t]*\n))+))"
    rf"|\\(?P<word>[A-Za-z@]++){_BLANK}|\\(?P<symbol>.)"
    rf"|(?P<comment>{_COMMENT})|(?P<par>\n\s*+)|(?P<special>\$\$?|.)",
    re.DOTALL,
)
_SPACE = re.compile(rf"(?>(?:[ \t]++|\n(?![ \t]*\n)|{_COMMENT})*)")
_SINGLE = re.compile(r"(\\[A-Za-z@]+)[ \t]*|\\.|[^}\n]", re.DOTALL)
_BRACES = re.compile(r"\\.|[{}]")
# Braces and brackets, and the things in which they do not count.
_STRUCTURE = re.compile(
    r"\\verb\*?\"?([^\w\s{}\\]).{0,500}?\1|\\(?:url|href)\{[^{}\n]*\}|\\.|%.*|[{}\]]"
    r"|#(?![\d#])[^#\n{}]{1,200}#(?![\d#])"
)


class Place(NamedTuple):
    file: Path | None
    text: str
    at: int


@dataclass
class _Frame:
    text: str
    depth: int
    file: Path | None = None
    at: int = 0


class Input:
    def __init__(self) -> None:
        self._frames: list[_Frame] = []
        self._floor = 0
        self._expansions = self._characters = 0
        self._last_file = _Frame("", 0)
        self.unclosed: list[BookError] = []
        """Arguments with no end, which are read as ordinary text."""
        self.depth = 0
        """How many macros and files deep the last token lay."""

    def place(self) -> Place:
        frame = next((frame for frame in reversed(self._frames) if frame.file), self._last_file)
        return Place(frame.file, frame.text, frame.at)

    def error(self, problem: str, remedy: str, place: Place | None = None) -> BookError:
        file, text, at = place or self.place()
        return BookError(problem, remedy, file, text[:at].rstrip().count("\n") + 1)

    @property
    def files(self) -> list[Path]:
        """Those that are being read, the outermost first."""
        return [frame.file for frame in self._frames if frame.file]

    @property
    def in_file(self) -> bool:
        """Whether the last token was a file's own, and not a macro's."""
        return any(
            frame.file and frame.depth == self.depth
            for frame in self._frames[-1:] or [self._last_file]
        )

    @property
    def in_package(self) -> bool:
        return any(file.suffix in (".sty", ".cls") for file in self.files)

    @property
    def share_read(self) -> float:
        """Of the first file."""
        return self._frames[0].at / len(self._frames[0].text) if self._frames else 0

    def push(self, text: str, file: Path | None = None) -> None:
        """Read this text next."""
        self._expansions += 1
        self._characters += len(text)
        if self._expansions > MAX_EXPANSIONS or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_EXPANSIONS:,} expansions or {MAX_CHARACTERS:,} characters"
            raise self.error(f"The book grows past {limits}.", "Look for a runaway macro.")
        if self.depth >= MAX_NESTING:
            problem = f"Macros and files are nested more than {MAX_NESTING} deep."
            raise self.error(problem, "Look for a macro that uses itself.")
        self._frames.append(_Frame(text, self.depth + 1, file))

    @contextmanager
    def only(self, text: str, file: Path | None = None) -> Iterator[None]:
        """Within the block there is nothing to read but this text."""
        floor, depth, self._floor = self._floor, self.depth, len(self._frames)
        self.push(text, file)
        yield
        del self._frames[self._floor :]
        self._floor, self.depth = floor, depth

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """If the block fails, drop what it has left unread. The work that it did still counts."""
        count, floor, depth, unclosed = (
            len(self._frames),
            self._floor,
            self.depth,
            len(self.unclosed),
        )
        try:
            yield
        except BookError:
            del self._frames[count:], self.unclosed[unclosed:]
            self._floor, self.depth = floor, depth
            raise

    def ahead(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that `until` would come to, without reading anything."""
        for frame in reversed(self._frames[self._floor :]):
            yield from pattern.finditer(frame.text, frame.at)
            if frame.file:
                return

    def count_search(self) -> None:
        """A search to the end of a file costs as much as reading it again."""
        self._characters += len(self.place().text) - self.place().at
        self.push("")

    def end_file(self) -> None:
        for frame in reversed(self._frames):
            frame.at = len(frame.text)
            if frame.file:
                return

    def _top(self) -> _Frame | None:
        while len(self._frames) > self._floor:
            frame = self._frames[-1]
            if frame.at < len(frame.text):
                return frame
            if self._frames.pop().file:
                self._last_file = frame
        return None

    def token(self) -> tuple[str, str] | None:
        """The next token's kind (a group of `_TOKEN`) and text."""
        frame = self._top()
        if frame is None or (match := _TOKEN.match(frame.text, frame.at)) is None:
            return None
        frame.at, self.depth = match.end(), frame.depth
        kind = match.lastgroup or ""
        return kind, match[kind]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Read what the pattern matches right here, if it does."""
        frame = self._top()
        if frame and (match := pattern.match(frame.text, frame.at)):
            frame.at = match.end()
            return match
        return None

    def until(self, pattern: re.Pattern[str]) -> tuple[str, re.Match[str]] | None:
        """Read through the pattern's next match in this file; return the text before it too."""
        while frame := self._top():
            start, match = frame.at, pattern.search(frame.text, frame.at)
            if match:
                frame.at = match.end()
                return frame.text[start : match.start()], match
            if frame.file:
                break
            frame.at = len(frame.text)
        return None

    def sees(self, text: str) -> bool:
        """Whether this text comes next, after any space."""
        for number in range(len(self._frames) - 1, self._floor - 1, -1):
            frame = self._frames[number]
            if (at := _after_space(frame)) < len(frame.text):
                return frame.text.startswith(text, at)
        return False

    def accept(self, text: str) -> bool:
        """Read this text if it comes next, after any space."""
        if self.sees(text) and (frame := self._skip_space()):
            frame.at += len(text)
            return True
        return False

    def _skip_space(self) -> _Frame | None:
        while frame := self._top():
            frame.at = _after_space(frame)
            if frame.at < len(frame.text):
                return frame
        return None

    def argument(self, verbatim: bool = False) -> str:
        """What stands in the next braces, or else the next character or command."""
        if self.accept("{"):
            return self._through("}", _BRACES if verbatim else _STRUCTURE)
        self._skip_space()
        match = self.take(_SINGLE)
        return match[1] or match[0] if match else ""

    def option(self) -> str | None:
        return self._through("]", _STRUCTURE) if self.accept("[") else None

    def skip(self, shape: str) -> list[str]:
        """Read arguments of this shape: "*" a star, "[" an option, "{" an argument to return."""
        arguments = []
        for part in shape:
            if part == "{":
                arguments.append(self.argument())
            elif part == "[":
                self.option()
            else:
                self.accept(part)
        return arguments

    def _through(self, closer: str, structure: re.Pattern[str]) -> str:
        frame, depth = self._frames[-1], 0
        for match in structure.finditer(frame.text, frame.at):
            if match[0] == closer and not depth:
                start, frame.at = frame.at, match.end()
                return frame.text[start : match.start()]
            depth += (match[0] == "{") - (match[0] == "}")
            if depth < 0:
                break
        if frame.file and not self.in_package:
            self.unclosed.append(self.error(f"A “{closer}” is missing.", "Close what is opened."))
            if len(self.unclosed) > MAX_UNCLOSED:
                raise self.unclosed[0]
        return ""


def _after_space(frame: _Frame) -> int:
    match = _SPACE.match(frame.text, frame.at)
    return match.end() if match else frame.at


def without_comments(text: str) -> str:
    return re.sub(rf"(\\.)|{_COMMENT}", lambda match: match[1] or "", text) if "%" in text else text
