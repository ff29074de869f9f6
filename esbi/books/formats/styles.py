"""The little of CSS that a reader needs: indents, emphasis and what is hidden."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from esbi.books.formats.archives import read_source
from esbi.core.shifts import Shift

_SHEET = re.compile(rb"""href=["']?([^"'<>:?]{1,200}\.css)""")
_USED = (
    "margin-left",
    "padding-left",
    "text-indent",
    "font-style",
    "font-weight",
    "display",
    "vertical-align",
)
_LENGTH = re.compile(r"(-?(?:\d{1,4}(?:\.\d+)?|\.\d+))(\w*|%)")
_EMS = {
    "em": 1,
    "rem": 1,
    "ex": 0.5,
    "ch": 0.5,
    "px": 1 / 16,
    "pt": 1 / 12,
    "in": 6,
    "cm": 2.4,
    "mm": 0.24,
    "%": 0.3,
}
_CLASS_SELECTOR = re.compile(r"\s*\w*\.([\w-]+)\s*")
# Classes that say how deep an index line is, for books whose style sheet is gone.
_DEPTH_CLASS = re.compile(
    r"(?P<subs>(?:i|ix|ind|index|idx)?[-_]?(?:sub[-_]?){1,3})"
    r"(?:ind|index|idx)?[-_]?(?:entry|item|head(?:ing)?|term)?[-_]?(?P<more>\d)?"
    r"|(?:i|ix|ind|idx|index|indent|level)[-_]?(?:entry|level|item)?[-_]?(?P<level>\d)"
    r"|(?:index[-_]?)?(?:(?P<second>secondary)|(?P<third>tertiary))(?:ie)?",
    re.IGNORECASE,
)


class Style(NamedTuple):
    indent: float = 0
    """Of the first line, in ems."""
    emphasis: bool = False
    hidden: bool = False
    starts_line: bool = False
    shift: Shift = Shift.NONE


class StyleSheet:
    """The rules whose selector is a class, which is how books are styled."""

    def __init__(self, css: str) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        uncommented = "".join(part.rpartition("*/")[2] for part in css.split("/*"))
        in_media_query = False
        for rule in uncommented.split("}"):
            opening, brace, declarations = rule.rpartition("{")
            in_media_query = bool(brace) and (in_media_query or "{" in opening)
            for selector in [] if in_media_query else opening.rpartition(";")[2].split(","):
                if match := _CLASS_SELECTOR.fullmatch(selector):
                    self._rules.setdefault(match[1], {}).update(_declarations(declarations))
        self.style = lru_cache(maxsize=1000)(self._style)

    def _style(self, classes: str, inline: str) -> Style:
        rules: dict[str, str] = {}
        for name in classes.split():
            rules |= self._rules.get(name, {})
        rules |= _declarations(inline)
        sides = [
            rules[name] for name in ("margin-left", "padding-left", "text-indent") if name in rules
        ]
        return Style(
            sum(map(_ems, sides)) if sides else _depth(classes),
            rules.get("font-style") == "italic" or rules.get("font-weight") in ("bold", "700"),
            rules.get("display") == "none",
            rules.get("display") == "block",
            Shift.named(rules.get("vertical-align", "")),
        )


def _declarations(text: str) -> dict[str, str]:
    found = {}
    for declaration in text.lower().split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        values = value.removesuffix("!important").split()
        if name in ("margin", "padding") and values:
            found[f"{name}-left"] = values[3 if len(values) > 3 else min(1, len(values) - 1)]
        elif values and name in _USED:
            found[name] = values[0]
    return found


def _ems(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _EMS.get(match[2], 0) if match else 0


def _depth(classes: str) -> int:
    for match in filter(None, map(_DEPTH_CLASS.fullmatch, classes.split())):
        if match["subs"]:
            return 1 + match["subs"].lower().count("sub") + int(match["more"] or 0)
        return int(match["level"] or (2 if match["second"] else 3))
    return 0


def style_sheet_files(page: Path, root: Path) -> list[Path]:
    """The style sheets that an HTML file names, so far as they are inside the book's folder."""
    named = (
        page.parent / unquote(href.decode("latin-1")) for href in _SHEET.findall(read_source(page))
    )
    files = dict.fromkeys(Path(os.path.normpath(file)) for file in named if "\0" not in str(file))
    return [f for f in files if f.resolve().is_relative_to(root.resolve()) and f.is_file()]


@lru_cache(maxsize=2)
def style_sheet_of(css: str) -> StyleSheet:
    """Every chapter of a book has the same."""
    return StyleSheet(css)
