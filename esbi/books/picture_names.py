"""The picture files that a page names, found as Windows or macOS would find them."""

import html
import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

PICTURE_SUFFIXES = tuple(".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .wmf .emf".split())

_ADDRESS = re.compile(
    rb"""(?i)<img\b[^<>]{0,500}?\ssrc="([^"<>:?#\n]{1,200})["?#]"""
    rb"""|!\[[^][]{0,500}\]\(<?([^<>:?()\n]{1,200}?\.(?:pdf|jfif))[\s>)]"""
    rb"""|(?:(?:src|data|xlink:href)=["']?|\]\(<?|\]: )([^"<>:?\n]{1,200}?(?:%s))\b(?![.-]\w)"""
    % "|".join(map(re.escape, PICTURE_SUFFIXES)).encode()
)


def named_pictures(page: Path, source: bytes, root: Path) -> Iterator[Path]:
    """Those that are in the book's folder, `root`. The page is HTML or Markdown."""
    for address in dict.fromkeys(map(b"".join, _ADDRESS.findall(source))):
        name = unquote(html.unescape(address.decode("utf-8", "replace")))
        if file := found_in(root, page.parent / name):
            yield file


def found_in(root: Path, path: Path) -> Path | None:
    """The file, whatever its letter case, its kind of slash and the way its accents are stored."""
    try:
        file = Path(os.path.normpath(path))
        if not file.is_file():
            file = root
            for name in Path(os.path.relpath(str(path).replace("\\", "/"), root)).parts:
                file /= _spellings(file.absolute(), file.stat().st_mtime_ns)[_plain(name)]
        return file if file.is_file() and file.resolve().is_relative_to(root.resolve()) else None
    except (OSError, ValueError, KeyError):
        return None


@lru_cache(maxsize=64)
def _spellings(folder: Path, _changed: int) -> dict[str, str]:
    return {_plain(path.name): path.name for path in sorted(folder.iterdir())}


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
