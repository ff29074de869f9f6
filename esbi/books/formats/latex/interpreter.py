"""Reads LaTeX for its words. Macros are expanded as text; nothing is typeset or run."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from esbi.books.formats.latex.input import MAX_NESTING, Input
from esbi.books.formats.latex.output import Output, Style
from esbi.books.formats.latex.symbols import LAYOUT_COMMANDS, symbols
from esbi.books.layout_marks import CellEnd, CellStart, TableMark
from esbi.core.book import IndexEntry, Kind
from esbi.core.errors import BookError
from esbi.core.progress import Progress
from esbi.core.shifts import Shift, marked_shift

Command = Callable[["Interpreter", str], None]
"""Called with the command's name, just after that has been read."""

_TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’"}
_TYPED = re.compile("|".join(_TYPOGRAPHY))
_LENGTH = r"[-+]?(?:\d+\.?\d*|\.\d+) ?(?:true ?)?(?:p[tcx]|e[mx]|[cm]m|in|[bs]p|mu|fil+|\\\w+)"
_STRETCH = rf"(?: ?(?:plus|minus) ?{_LENGTH})*"
_SETTING = re.compile(rf"(?:\d*= ?(?:{_LENGTH}|-?\d+)|{_LENGTH}){_STRETCH}")
_KEYS = re.compile(r"\*?(?:\[[^\[\]\n]{0,200}\])?(?:\{[^\s{}]{0,99}[/:=][^\s{}]{1,200}\})*")
_SETTINGS = re.compile(
    r"(?=([\[{])(?>(?:\s++|%.*\n)*)(?:[a-z][\w /.-]{1,30},\s*){0,5}[a-z][\w /.-]{2,30}=)"
)
_NAMES = re.compile(r"(?:\{[^\s{}]{0,99}\})*")
_OPERATORS = "≤≥≠≈≡∼∈⊂⊆∪∩×·±→⇒"
_HASH_CODE = re.compile(r"(?!\d)([^#\n]{1,200})#")


@dataclass
class Group:
    opener: str
    """"{", "$", or the name of an environment."""
    outer: Style
    on_close: Callable[[], None] | None = None
    by_macro: bool = False
    items: int = 0
    table: TableMark | None = None
    """If it is one; `items` then counts its rows."""


class Interpreter:
    def __init__(
        self,
        root: Path,
        commands: Mapping[str, Command],
        environments: Mapping[str, Command],
        progress: Progress,
    ) -> None:
        self.root, self.progress = root, progress
        self.input = Input()
        self.output = Output()
        self.style = Style()
        self.groups: list[Group] = []
        self.commands = dict(commands)
        self.environments = dict(environments)
        self.title = ""
        self.remarks: list[str] = []
        self.missing: dict[str, str] = {}
        """For each file that was not found, the remark on it."""
        self.unknown: Counter[str] = Counter()
        self.marks: list[tuple[tuple[str, ...], IndexEntry]] = []
        """Each index mark with its sort key."""
        self.typed_index: list[IndexEntry] = []
        self.switches: dict[str, bool] = {}
        self.counters: Counter[str] = Counter()
        self.numbered_within: dict[str, str] = {}
        self.last_number = ""
        self.labels: dict[str, str] = {}
        self.citations: dict[str, int] = {}
        self.glossary: dict[str, tuple[str, str]] = {}
        """The short and the long form of each term."""
        self.terms_used: set[str] = set()
        self.units: set[str] = set()
        self.closers: defaultdict[str, set[str]] = defaultdict(set)
        """For each environment, the book's macros that end it."""
        self.opaque: dict[str, bool] = {}
        """For each macro of a package, whether it is beyond ESBI."""
        self.not_conditionals: set[str] = set()
        self.begun: list[Path | None] = []
        """The file of each document environment that is open."""
        self.picture_folders = [""]
        self.division = "main"
        self.short_verbs = ""
        self.opened: set[Path] = set()

    def run(self) -> None:
        while token := self.input.token():
            kind, text = token
            if kind == "text":
                self._text(text)
            elif kind in ("word", "symbol"):
                self.execute(text)
            elif kind == "par":
                self.paragraph()
            elif kind == "comment":
                self.output.settle_anchors()
            else:
                self._special(text)

    def execute(self, name: str) -> None:
        if command := self.commands.get(name):
            command(self, name)
        else:
            self.execute_standard(name)

    def execute_standard(self, name: str) -> None:
        """Carry out a command that neither ESBI nor the book gives a meaning of its own."""
        if name.startswith("if") and name != "iff" and name not in LAYOUT_COMMANDS:
            self.commands["if"](self, name)
        elif name in LAYOUT_COMMANDS:
            self.input.skip(LAYOUT_COMMANDS[name])
            if not LAYOUT_COMMANDS[name]:
                self.input.take(_SETTING)
        elif name in symbols():
            symbol = symbols()[name]
            spaced = self.style.math and (len(symbol) > 1 or symbol in _OPERATORS)
            self.write(f" {symbol} " if spaced and symbol else symbol)
        elif self.style.math:
            self.write(f" {name} " if name.isalpha() else "")
        elif not self.input.take(_SETTING):
            # The braces that follow are read as text, unless they hold a file's name or a key.
            self.input.take(_NAMES if "@" in name else _KEYS)
            self.skip_settings()
            if "@" not in name:
                self.unknown[name] += 1

    def skip_settings(self) -> None:
        """Pass over arguments such as {width = 2cm, colour = red}."""
        while found := self.input.take(_SETTINGS):
            self.input.option() if found[1] == "[" else self.input.argument()

    def knows(self, name: str) -> bool:
        return name in self.commands or self.has_standard(name)

    def has_standard(self, name: str) -> bool:
        return name in LAYOUT_COMMANDS or name in symbols()

    def plain(self, text: str, math: bool = False, file: Path | None = None) -> str:
        """The words that a piece of source would yield."""
        saved = self.output, self.style, self.groups
        self.output, self.style, self.groups = Output(), Style(math=math, literal=math), []
        output = self.output
        with self.input.only(text, file):
            self.run()
        self.close_all()
        self.output, self.style, self.groups = saved
        return " ".join(" ".join(passage.text for passage in output.finish()).split())

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        saved = self.output, self.style, self.groups
        try:
            with self.input.undone_on_error():
                yield
        except BookError:
            self.output, self.style, self.groups = saved
            raise

    def contents(self, name: str) -> str:
        """The source up to the end of the environment, or of what the book wraps it in."""
        closers = self.closers[name]
        names = [name, *(closer.removeprefix("end ") for closer in closers if " " in closer)]
        commands = [f"end{name}", *(closer for closer in closers if " " not in closer)]
        end = re.compile(
            rf"\\end ?\{{({'|'.join(map(re.escape, names))})\}}"
            rf"|\\(?:{'|'.join(map(re.escape, commands))})(?![A-Za-z@])"
        )
        start = self.input.place()
        if next(self.input.ahead(end), None) is None and not self.input.in_file:
            return ""  # A macro has begun it, and ends it in a way that only TeX can follow.
        if (found := self.input.until(end)) is None:
            problem = f"This {name} environment never ends."
            raise self.input.error(problem, f"Add \\end{{{name}}}.", start)
        if found[1][1] != name:
            self.input.push(found[1][0])
        return found[0]

    def write(self, text: str) -> None:
        if self.style.case:
            text = text.upper() if self.style.case == "upper" else text.lower()
        self.output.write(text, self.style)

    def write_shifted(self, shift: Shift) -> None:
        """Raise or lower the next argument."""
        braced, source = self.input.sees("{"), self.input.argument()
        if not braced and source.startswith("\\") and self.input.sees("{"):
            source += f"{{{self.input.argument()}}}"  # As in x_\mathrm{max}.
        text = source if source.isalnum() else self.plain(source, self.style.math)
        self.write(marked_shift(text, shift, self.output.last_character))

    def write_code(self, code: str) -> None:
        self.output.write(code, self.style._replace(literal=True))

    def paragraph(self) -> None:
        if self.groups and self.groups[-1].opener == "$":
            self.close()
        if self.style.kind is Kind.CODE:
            self.write("\n\n")
        elif self.style.kind is Kind.HEADING:
            self.write(" ")
        else:
            self.output.end_paragraph()

    def open(self, opener: str, style: Style, on_close: Callable[[], None] | None = None) -> None:
        if len(self.groups) >= MAX_NESTING:
            # Macros and packages close groups in ways that only TeX would see.
            self.groups[:] = [
                g
                for g in self.groups
                if g.opener == "document"
                or g.on_close not in (None, self.paragraph)
                or (g.opener == "{" and not g.by_macro)
            ]
        if len(self.groups) >= MAX_NESTING:
            problem = f"Braces and environments are nested more than {MAX_NESTING} deep."
            raise self.input.error(problem, "Close those that are left open.")
        self.groups.append(Group(opener, self.style, on_close, not self.input.in_file))
        self.style = style

    def enclose(self, style: Style, on_close: Callable[[], None] | None = None) -> None:
        """Read the next argument in this style."""
        if not self.input.accept("{"):
            self.input.push(self.input.argument() + "}")
        self.open("{", style, on_close)

    def close(self, opener: str | None = None) -> None:
        """Close the innermost group, or all out to the innermost that this opener began."""
        if opener is None or any(group.opener == opener for group in reversed(self.groups)):
            while True:
                group = self.groups.pop()
                self.style = group.outer
                if group.on_close:
                    group.on_close()
                if opener in (None, group.opener):
                    return

    def close_all(self) -> None:
        while self.groups:
            self.close()

    def divert(self, keep: bool = True) -> Callable[[], None]:
        """Set text aside as notes, or drop it, until the function that is returned is called."""
        main, notes = self.output, Output()
        self.output, unknown = notes, None if keep else self.unknown.copy()

        def resume() -> None:
            self.output = main
            if unknown is None:
                main.add_notes(notes)
            else:
                self.unknown = unknown

        return resume

    def next_cell(self, between: Callable[[], None], rows: int = 0) -> None:
        """If a table is the innermost environment, its next cell starts after `between`."""
        group = self._environment
        if group and group.table:
            self.output.mark(CellEnd())
        between()
        if group and group.table:
            group.items += rows
            self.output.mark(CellStart(group.table, group.items))

    def span_cell(self, columns: int = 1, rows: int = 1) -> None:
        if (group := self._environment) and group.table:
            self.output.mark(CellStart(group.table, group.items, columns, rows))

    @property
    def _environment(self) -> Group | None:
        return next((group for group in reversed(self.groups) if group.opener != "{"), None)

    def mathematics(self, displayed: bool) -> Style:
        kind = Kind.FORMULA if displayed else self.style.kind
        return self.style._replace(kind=kind, math=True, literal=True, emphasis=False, case="")

    def _text(self, text: str) -> None:
        if self.short_verbs and (found := re.search(f"[{re.escape(self.short_verbs)}]", text)):
            code, closed, rest = text[found.end() :].partition(found[0])
            self._text(text[: found.start()])
            if closed:
                self.input.push(rest)
            elif more := self.input.take(re.compile(f"(.*?){re.escape(found[0])}")):
                code += more[1]
            self.write_code(code)
        elif self.style.literal:
            self.write(text)
        else:
            self.write(_TYPED.sub(lambda match: _TYPOGRAPHY[match[0]], text))

    def _special(self, text: str) -> None:
        if text == "{":
            self.open("{", self.style)
        elif text == "}":
            self.close("{")
        elif self.style.kind is Kind.CODE:
            self.write(text)
        elif text[0] == "$":
            if self.groups and self.groups[-1].opener == "$":
                inline = self.style.kind is self.groups[-1].outer.kind
                self.close()
                if text == "$$" and inline:
                    self._special("$")
            else:
                self.open("$", self.mathematics(displayed=text == "$$"))
        elif text == "#":
            # TeX allows no bare "#" in text, so a pair of them is a preprocessor's mark for code.
            if code := self.input.take(_HASH_CODE):
                self.write_code(code[1])
        elif text in "^_" and self.style.math:
            self.write_shifted(Shift(text))
        elif text == "&":
            self.next_cell(lambda: self.write(" " if self.style.math else " | "))
        else:
            self.write(" " if text == "~" else text)
