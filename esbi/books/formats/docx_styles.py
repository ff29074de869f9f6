"""Word's styles, and the attributes that they are written in."""

import re
from typing import NamedTuple

from lxml import etree

from esbi.core.shifts import Shift

_TWIPS_PER_EM = 240
_TWIPS = {"": 1, "pt": 20, "pc": 240, "pi": 240, "in": 1440, "cm": 567, "mm": 56.7}
_MEASURE = re.compile(rf"(-?\d{{1,6}}(?:\.\d{{1,9}})?)({'|'.join(_TWIPS)})")
_MONOSPACED = re.compile(r"courier|consolas|mono\b|menlo", re.IGNORECASE)
_NUMBERED = re.compile(r"(heading|index|list bullet|list number|list) ?([1-9])")
_USED = [f"{{*}}{tag}" for tag in "i b vertAlign rFonts ind numPr outlineLvl".split()]
_TITLE = re.compile(r"(?:(?:chapter|part|appendix) ?)?title")


class Style(NamedTuple):
    name: str = ""
    level: int = 0
    indent: float = 0
    emphasis: bool = False
    literal: bool = False
    shift: Shift = Shift.NONE
    font: str = ""
    list_name: str = ""
    list_depth: int = 0


def attribute(element: etree._Element | None, name: str = "val") -> str:
    """By its local name: strict and transitional files differ in their namespaces."""
    for key, value in element.items() if element is not None else ():
        if key.rpartition("}")[2] == name:
            return str(value)
    return ""


def setting_of(element: etree._Element, group: str, name: str) -> etree._Element | None:
    """As `find` with a path of two tags, which takes several times as long."""
    for settings in element.iterchildren(group):
        return next(settings.iterchildren(name), None)
    return None


def number_in(element: etree._Element | None, name: str = "val") -> int:
    """A length with a unit is given in twips."""
    measure = _MEASURE.fullmatch(attribute(element, name))
    return round(float(measure[1]) * _TWIPS[measure[2]]) if measure else 0


def is_on(element: etree._Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


def styled(element: etree._Element, style: Style) -> Style:
    """The style, with what a paragraph, its text or a derived style sets on top of it."""
    groups = element.iterchildren("{*}rPr", "{*}pPr")
    for setting in (each for group in groups for each in group.iterchildren(*_USED)):
        tag = setting.tag.rpartition("}")[2]
        if tag in ("i", "b") and is_on(setting):
            style = style._replace(emphasis=True)
        elif tag == "vertAlign":
            style = style._replace(shift=Shift.named(attribute(setting)))
        elif tag == "rFonts" and (font := attribute(setting, "ascii")):
            style = style._replace(
                font=font, literal=style.literal or bool(_MONOSPACED.search(font))
            )
        elif tag == "ind":
            twips = sum(number_in(setting, side) for side in ("left", "start", "firstLine"))
            characters = number_in(setting, "leftChars") + number_in(setting, "startChars")
            indent = (twips - number_in(setting, "hanging")) / _TWIPS_PER_EM
            style = style._replace(indent=indent or characters / 100)
        elif tag == "numPr":
            depth = number_in(setting.find("{*}ilvl"))
            name = attribute(setting.find("{*}numId")) or style.list_name
            style = style._replace(indent=2 * depth, list_name=name, list_depth=depth)
        elif tag == "outlineLvl" and number_in(setting) < 9:
            style = style._replace(level=number_in(setting) + 1)
    return style


def read_styles(root: etree._Element) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for element in root.iterfind("{*}style"):
        base = styles.get(attribute(element.find("{*}basedOn")), Style())
        name = attribute(element.find("{*}name")).lower()
        style = styled(element, base._replace(name=name))
        if numbered := _NUMBERED.fullmatch(name):
            depth = int(numbered[2])
            is_heading = numbered[1] == "heading"
            style = (
                style._replace(level=depth) if is_heading else style._replace(indent=2 * depth - 2)
            )
        elif _TITLE.fullmatch(name):
            style = style._replace(level=1)
        styles[attribute(element, "styleId")] = style
    return styles
