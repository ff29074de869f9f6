"""A book's pictures, kept under names that their content gives them."""

import hashlib
import io
import struct
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from esbi.books.picture_names import found_in
from esbi.books.svg import is_svg, safe_svg
from esbi.core.files import write_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PICTURES = 5000
MAX_PICTURE_BYTES = 30_000_000
MAX_PIXELS = 40_000_000

_WIDEST_FIGURE = 1000
_KEPT_AS_THEY_ARE = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg"}
"""MPO is a camera's JPEG, with a second picture after it."""
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_ENDS = b"\xff\xd9", b"IEND\xaeB`\x82"
_ORIENTATION = 0x112
_PHOTO_QUALITY = 92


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
        found = _drawing(data) if is_svg(data) else _raster(data) if data else None
        found = found or (_metafile(data) if data else None)
        return StoredPicture(self.keep(*found[:2]), *found[2:]) if found else StoredPicture()


def picture_bytes(path: Path, root: Path) -> bytes:
    """Nothing if it lies outside the book's folder, or is too large."""
    try:
        file = found_in(root, path)
        return file.read_bytes() if file and file.stat().st_size <= MAX_PICTURE_BYTES else b""
    except OSError:
        return b""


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
    """Upright, still and whole, so that the window and a browser show the same."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                return None
            suffix = _KEPT_AS_THEY_ARE.get(image.format or "", "")
            # Decoding is slow, and finds nothing wrong with a file that has its end.
            if not data.endswith(_ENDS):
                image.load()
            turned = b"eXIf" in data or "exif" in image.info
            turned = turned and image.getexif().get(_ORIENTATION, 1) != 1
            if suffix and not turned and (suffix == ".jpg" or "loop" not in image.info):
                return data, suffix, *image.size
            image, made = _eight_bits(ImageOps.exif_transpose(image)), io.BytesIO()
            if suffix == ".jpg":
                image.convert("RGB").save(made, "JPEG", quality=_PHOTO_QUALITY)
            else:
                image.convert("RGBA").save(made, "PNG", compress_level=1)
    except (OSError, ValueError, SyntaxError, struct.error, Image.DecompressionBombError):
        return None
    return made.getvalue(), suffix or ".png", *image.size


def _eight_bits(image: "Image") -> "Image":
    """Pillow would cut deeper greys off at 255. Instruments seldom use their whole range."""
    if image.mode[0] not in "IF":
        return image
    image = image.convert("F")
    scale = 255 / (cast(float, image.getextrema()[1]) or 1)
    return image.point(lambda grey: grey * scale).convert("L")


def _metafile(data: bytes) -> tuple[bytes, str, int, int] | None:
    from esbi.books.metafiles.drawing import metafile_drawing

    drawn = metafile_drawing(data)
    return (drawn[0], ".svg", *drawn[1:]) if drawn else None


def _drawing(data: bytes) -> tuple[bytes, str, int, int] | None:
    drawn = safe_svg(data)
    return (drawn[0], ".svg", *drawn[1:]) if drawn else None
