"""Finding ids in files of any kind: text in any usual encoding, workbooks, and archives."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import IO, Any

from esbi.core.errors import DataError

MAX_DEPTH = 4
MAX_UNPACKED_BYTES = 4_000_000_000

_CHUNK = 1 << 22
_OVERLAP = 1024
_ZIP = b"PK\x03\x04"
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_CLOSED = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")
_UNREADABLE = (
    zipfile.BadZipFile,
    RuntimeError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    gzip.BadGzipFile,
)


def ids_in(path: Path, ids: Collection[str]) -> set[str]:
    """By its bytes, which also finds a log's deleted rows."""
    found: set[str] = set()
    wanted = {id: id.lower().encode() for id in ids}
    if path.is_file():
        with path.open("rb") as file:
            try:
                for text in _Unpacker().texts(file, 0):
                    found.update(id for id, sought in wanted.items() if sought in text)
            except _UNREADABLE as error:
                problem = (
                    "This archive cannot be searched, and may hold a withdrawn subject's text."
                )
                raise DataError(problem, "Unpack it here, or move it away.", path) from error
    return found


class _Unpacker:
    def __init__(self) -> None:
        self._unpacked = 0

    def texts(self, file: IO[bytes], depth: int) -> Iterator[bytes]:
        """Overlapping pieces in lower case, without the zeros that UTF-16 puts between letters."""
        chunk = file.read(_CHUNK)
        opener = next((_STREAMS[magic] for magic in _STREAMS if chunk.startswith(magic)), None)
        if chunk.startswith(_CLOSED) or depth > MAX_DEPTH:
            raise RuntimeError("an archive that cannot be opened")
        if opener or chunk.startswith(_ZIP):
            file.seek(0)
            for member in [opener(file)] if opener else _members(file):
                with member:
                    yield from self.texts(member, depth + 1)
            return
        tail = b""
        while chunk:
            self._unpacked += len(chunk) * bool(depth)
            if self._unpacked > MAX_UNPACKED_BYTES:
                raise RuntimeError("too large")
            yield (text := tail + chunk.replace(b"\0", b"").lower())
            tail, chunk = text[-_OVERLAP:], file.read(_CHUNK)


def _members(file: IO[bytes]) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(file) as archive:
        yield from map(archive.open, archive.infolist())
