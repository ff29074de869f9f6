"""A book's pictures, kept under names that their content gives them."""

import hashlib
import io
import re
import warnings
from pathlib import Path
from typing import NamedTuple

from esbi.core.files import write_bytes

MAX_PICTURES = 5000
MAX_PICTURE_BYTES = 30_000_000
MAX_PIXELS = 40_000_000
PICTURE_SUFFIXES = tuple(".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .wmf .emf".split())

_WIDEST_FIGURE = 1000
_KEPT_AS_THEY_ARE = {"PNG": ".png", "JPEG": ".jpg"}
_FORMATS = (*_KEPT_AS_THEY_ARE, "GIF", "WEBP", "BMP", "TIFF")
_ACTIVE = frozenset("script foreignobject iframe animate set handler".split())
_OUTSIDE = re.compile(r"(?i)@import|url\((?![\s'\"]*#)|\\")
_INSIDE = re.compile(r"#|data:image/(?:png|jpeg);")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "in": 96, "cm": 37.8, "mm": 3.78, "em": 16, "ex": 8}


class StoredPicture(NamedTuple):
    file: str = ""
    width: int = 0
    height: int = 0


class PictureStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, data: bytes, suffix: str) -> str:
        name = hashlib.sha256(data).hexdigest()[:20] + suffix
        if not (self._folder / name).is_file():
            write_bytes(self._folder / name, data)
        return name

    def picture(self, data: bytes) -> StoredPicture:
        """It has no file if it cannot be shown."""
        data = _first_page(data) if data.startswith(b"%PDF-") else data
        found = _drawing(data) if b"<svg" in data[:2000] else _raster(data) if data else None
        found = found or (_metafile(data) if data else None)
        return StoredPicture(self.keep(*found[:2]), *found[2:]) if found else StoredPicture()


def picture_bytes(path: Path, root: Path) -> bytes:
    """Nothing if it lies outside the book's folder, or is too large."""
    try:
        inside = path.resolve().is_relative_to(root.resolve()) and path.is_file()
        return path.read_bytes() if inside and path.stat().st_size <= MAX_PICTURE_BYTES else b""
    except (OSError, ValueError):
        return b""


def pixels(length: str) -> int:
    """A CSS length; 0 for a share or anything else."""
    found = re.fullmatch(r"\s*(\d{1,5}(?:\.\d+)?)([a-z]*)\s*", length)
    return round(float(found[1]) * _PIXELS.get(found[2], 0)) if found else 0


def _first_page(data: bytes) -> bytes:
    """A figure that is a PDF, as PNG."""
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(data) as document:
            page = document[0]
            image = page.render(scale=min(1.5, _WIDEST_FIGURE / max(*page.get_size(), 1))).to_pil()
            image.save(rendered := io.BytesIO(), "PNG", compress_level=1)
    except (pdfium.PdfiumError, ValueError, OSError):
        return b""
    return rendered.getvalue()


def _raster(data: bytes) -> tuple[bytes, str, int, int] | None:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                return None
            if image.format not in _KEPT_AS_THEY_ARE:
                image.convert("RGBA").save(converted := io.BytesIO(), "PNG", compress_level=1)
                data = converted.getvalue()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return data, _KEPT_AS_THEY_ARE.get(image.format or "", ".png"), image.width, image.height


def _metafile(data: bytes) -> tuple[bytes, str, int, int] | None:
    from esbi.books.metafiles.drawing import metafile_drawing

    drawn = metafile_drawing(data)
    return (drawn[0], ".svg", *drawn[1:]) if drawn else None


def _drawing(data: bytes) -> tuple[bytes, str, int, int] | None:
    """An SVG without its scripts, and without all that refers to anything outside it."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        return None
    if etree.QName(root).localname != "svg":
        return None
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in list(root.iter()):
        name = etree.QName(element).localname.lower()
        if name == "a":
            element.tag = element.tag[:-1] + "g"
        elif name in _ACTIVE or (name == "style" and _OUTSIDE.search(element.text or "")):
            element.getparent().remove(element)
        for key, value in element.items():
            plain = key.rpartition("}")[2].lower()
            leads_out = plain in ("href", "src", "base") and not _INSIDE.match(value)
            if leads_out or plain.startswith("on") or _OUTSIDE.search(value):
                del element.attrib[key]
    view = [pixels(part) for part in re.split(r"[\s,]+", root.get("viewBox", "").strip())][2:4]
    size = [pixels(root.get(side, "")) for side in ("width", "height")]
    width, height = size if all(size) else view if len(view) == 2 else (0, 0)
    return etree.tostring(root), ".svg", width, height
