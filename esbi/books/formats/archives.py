"""The bytes of a book's files and of the members of its archives, within our limits."""

import io
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from esbi.books.pictures import MAX_PICTURE_BYTES
from esbi.core.errors import BookError
from esbi.core.files import MAX_FILE_BYTES, read_bytes
from esbi.core.folders import is_clutter

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_TEXT_BYTES = 50_000_000
"""Of text and markup in one book, once unpacked."""
MAX_LINES_AND_TAGS = 2_000_000

_NAME_IS_UTF8 = 1 << 11


def read_source(path: Path) -> bytes:
    data = read_bytes(path, MAX_TEXT_BYTES)
    _refuse_too_many(_lines_and_tags(data), path)
    return data


def _lines_and_tags(data: bytes) -> int:
    """Each costs far more time and memory than its few bytes."""
    return max(data.count(b"\n"), data.count(b"\r")) + data.count(b"\f") + data.count(b"<")


def _refuse_too_many(lines_and_tags: int, path: Path) -> None:
    if lines_and_tags > MAX_LINES_AND_TAGS:
        problem = f"It has over {MAX_LINES_AND_TAGS:,} lines and tags, which is the limit."
        raise BookError(problem, "Split the book, or use another copy.", path)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", unquote(name).replace("\\", "/").lstrip("/")).casefold()


def _spellings(member: zipfile.ZipInfo) -> list[str]:
    """Many programs write a name in UTF-8 or their own code page, and do not say so."""
    if member.flag_bits & _NAME_IS_UTF8 or member.filename.isascii():
        return [member.filename]
    written = member.filename.encode("cp437", "replace")
    return [written.decode(encoding, "replace") for encoding in ("cp1252", "cp437", "utf-8")]


class Archive:
    """An EPUB or DOCX file. Nothing in it is ever written to the disk."""

    def __init__(self, path: Path, form: str) -> None:
        self.path, self._form = path, form
        self._unpacked = self._picture_bytes = self._lines_and_tags = 0
        data = read_bytes(path)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            problem = "The file has a password, or is in Word's old format."
            raise BookError(problem, f"Save it as {form} with no password.", path)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self.damaged("it is not a whole ZIP archive") from error
        self._members = {
            _plain(name): member for member in self._zip.infolist() for name in _spellings(member)
        }
        # Compressing a book's folder, as Apple Books needs, puts that folder round everything.
        tops = {top for name in self._members if not is_clutter(top := name.partition("/")[0])}
        if len(tops) == 1:
            folder = f"{tops.pop()}/"
            self._members |= {name.removeprefix(folder): m for name, m in self._members.items()}

    def __contains__(self, name: str) -> bool:
        return _plain(name) in self._members

    def read(self, name: str) -> bytes:
        if name not in self:
            raise self.damaged(f"{name} is missing")
        member = self._members[_plain(name)]
        if member.flag_bits & 1:
            raise BookError("The file has a password.", "Use a copy that has none.", self.path)
        self._unpacked += member.file_size
        if self._unpacked > MAX_TEXT_BYTES:
            problem = f"Its text unpacks to over the limit of {MAX_TEXT_BYTES // 10**6} MB."
            raise BookError(problem, "Split the book, or use another copy.", self.path)
        # Only these two can be unpacked a bounded amount at a time, and the formats allow no other.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(f"{name} is packed in a way that the format does not allow")
        try:
            with self._zip.open(member) as file:
                data = file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise self.damaged(f"{name} cannot be unpacked") from error
        self._lines_and_tags += _lines_and_tags(data)
        _refuse_too_many(self._lines_and_tags, self.path)
        return data

    def picture(self, name: str) -> bytes:
        """Nothing if it is missing, damaged or too large."""
        member = self._members.get(_plain(name))
        packings = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if (
            not member
            or member.file_size > MAX_PICTURE_BYTES
            or member.compress_type not in packings
        ):
            return b""
        self._picture_bytes += member.file_size
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size) if self._picture_bytes < MAX_FILE_BYTES else b""
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            return b""

    def xml(self, name: str) -> "_Element":
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name).lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged(f"{name} is not well-formed, or nests over 256 deep") from error

    def damaged(self, cause: str) -> BookError:
        problem = f"This {self._form} file is damaged or cut off: {cause}."
        return BookError(problem, "Download or save it again.", self.path)
