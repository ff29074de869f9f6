"""An SVG without its scripts, and without all that refers to anything outside it."""

import re
import struct
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

_SVG = "http://www.w3.org/2000/svg"
_ACTIVE = frozenset("script foreignobject iframe animate set handler".split())
_OUTSIDE = re.compile(r"(?i)@import|url\((?![\s'\"]*#)|\\")
_FETCHING_RULE = re.compile(
    r"(?i)@import(?:\([^()]*+\)|\"[^\"]*+\"|'[^']*+'|[^;])*;?|@font-face[^}]*+\}?"
)
_INSIDE = re.compile(r"#|data:image/(?:png|jpe?g|gif|webp);")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "in": 96, "cm": 37.8, "mm": 3.78, "em": 16, "ex": 8}
_PIXELS |= {"pc": 16}
_LONGEST_SIDE = 100_000
_MOST_ELEMENTS = 200_000
_RULER = 8000


def pixels(length: str) -> int:
    """A CSS length; 0 for a share or anything else."""
    found = re.fullmatch(r"\s*(\d{1,5}(?:\.\d+)?)([a-z]*)\s*", length)
    return round(float(found[1]) * _PIXELS.get(found[2], 0)) if found else 0


def is_svg(data: bytes) -> bool:
    return data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" in data


def safe_svg(data: bytes) -> tuple[bytes, int, int] | None:
    """With its width and height. None if it is damaged, too large, or shows another file."""
    from lxml import etree

    if data.count(b"<") - data.count(b"</") > _MOST_ELEMENTS:
        return None
    # Illustrator names its namespace and styles by entities.
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
        if root.tag == "svg":
            # A browser draws no file that lacks the namespace.
            root = etree.fromstring(_in_namespace(etree.tostring(root)), parser)
    except etree.XMLSyntaxError:
        return None
    if root.tag != f"{{{_SVG}}}svg":
        return None
    for element in list(root.iter(etree.Element)):
        name = etree.QName(element).localname.lower()
        if name == "style":
            element.text = _FETCHING_RULE.sub("", element.text or "")
        if name == "a":
            element.tag = element.tag[:-1] + "g"
        elif name == "foreignobject" and not element.getparent().tag.endswith("switch"):
            _as_label(element)
        elif name in _ACTIVE or (name == "style" and _OUTSIDE.search(element.text)):
            element.getparent().remove(element)
        for key, value in element.items():
            plain = key.rpartition("}")[2].lower()
            leads_out = plain in ("href", "src", "base") and not _INSIDE.match(value)
            if leads_out and name == "image":
                return None
            if leads_out or plain.startswith("on") or _OUTSIDE.search(value):
                del element.attrib[key]
    size = _stated_size(root) or _fitted_size(root)
    return (etree.tostring(root), *size) if size else None


def _in_namespace(markup: bytes) -> bytes:
    return markup.replace(b"<svg", f'<svg xmlns="{_SVG}"'.encode(), 1)


def _as_label(box: "_Element") -> None:
    """Diagram programs set their labels in HTML. The words stay, in the middle of their box."""
    words = " ".join(" ".join(box.itertext()).split())
    x, y, width, height = (pixels(box.get(key, "")) for key in ("x", "y", "width", "height"))
    box.clear(keep_tail=True)
    box.tag, box.text = f"{{{_SVG}}}text", words
    style = "fill:black;stroke:none;text-anchor:middle;dominant-baseline:central"
    box.attrib.update({"x": str(x + width / 2), "y": str(y + height / 2), "style": style})


def _stated_size(root: "_Element") -> tuple[int, int] | None:
    width, height = (pixels(root.get(side, "")) for side in ("width", "height"))
    if width and height:
        return width, height
    with suppress(ValueError, ArithmeticError):
        _, _, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
        scale = width / across or height / down or min(1, _LONGEST_SIDE / max(across, down))
        if min(across, down) > 0 and max(across, down) * scale <= _LONGEST_SIDE:
            return max(round(across * scale), 1), max(round(down * scale), 1)
    return None


def _fitted_size(root: "_Element") -> tuple[int, int] | None:
    """That of what it draws, and now its own: a browser would cut it to 300 by 150."""
    for key in ("width", "height", "viewBox"):
        root.attrib.pop(key, None)
    width, height = _drawn_size(root, 1, _RULER)[0], _drawn_size(root, _RULER, 1)[1]
    if max(width, height) >= _RULER:
        return None
    root.attrib.update({"width": str(width), "height": str(height)})
    root.set("viewBox", f"0 0 {width} {height}")
    return width, height


def _drawn_size(root: "_Element", across: int, down: int) -> list[int]:
    """It is drawn to fit a small picture, beside a ruler of this size that gives the scale."""
    from lxml import etree
    from resvg_py import svg_to_bytes

    ruler = etree.SubElement(root, f"{{{_SVG}}}rect", width=str(across), height=str(down))
    markup = etree.tostring(root, encoding="unicode")
    root.remove(ruler)
    try:
        png = svg_to_bytes(svg_string=markup, width=_RULER // 4, height=_RULER // 4)
    except ValueError:
        return [_RULER, _RULER]
    return [4 * side + 2 for side in struct.unpack(">II", bytes(png[16:24]))]
