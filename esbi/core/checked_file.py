"""A file of arrays and JSON values that is quick to read, and that can always be made again.

It opens with a checksum and a key, so one that is damaged, half written or made from other inputs
counts as absent. Nothing in it is ever run.
"""

import io
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import from_json, to_json

_JSON = np.dtype("S1")
_CHECKSUM_BYTES = 4


def write_checked(path: Path, key: str, parts: Iterable[object]) -> None:
    """Each part is an array of numbers or fit for JSON. On a full disk it is done without."""
    body = io.BytesIO()
    body.write(f"{key}\n".encode())
    for part in parts:
        array = part if isinstance(part, np.ndarray) else np.frombuffer(to_json(part), _JSON)
        np.save(body, array, allow_pickle=False)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(_checksum(body.getbuffer()))
            file.write(body.getbuffer())


def read_checked(path: Path, key: str) -> list[Any] | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    body = io.BytesIO(data)
    checksum = body.read(_CHECKSUM_BYTES)
    if body.readline() != f"{key}\n".encode():
        return None
    if checksum != _checksum(memoryview(data)[_CHECKSUM_BYTES:]):
        return None
    parts = []
    while body.tell() < len(data):
        array = np.load(body, allow_pickle=False)
        is_json = array.dtype == _JSON
        parts.append(from_json(array.tobytes(), cache_strings=False) if is_json else array)
    return parts


def _checksum(data: memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)
