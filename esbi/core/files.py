"""Reading users' files, and writing ours so that a crash leaves the old or the new."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from esbi.core.errors import DataError
from esbi.core.folders import require_usable_path

MAX_FILE_BYTES = 500_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if not path.is_file():
        raise DataError("There is no such file.", "Check its name and folder.", path)
    if path.stat().st_size > limit:
        raise DataError(f"The file is over the limit of {limit // 10**6} MB.", "Split it.", path)
    return path.read_bytes()


def decode(data: bytes, path: Path) -> str:
    """The text of a file's bytes, with "\\n" for every kind of line end."""
    from ftfy import guess_bytes

    try:
        return _as_text(guess_bytes(data)[0], path)
    except UnicodeError as error:
        raise _not_text(path) from error


def decode_markup(data: bytes, path: Path) -> str:
    """As `decode`, for HTML or XML, which may declare an encoding other than UTF-8."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # Browsers take these labels for Windows-1252, so authors do too.
    named = [] if declared in (None, "iso-8859-1", "latin1", "us-ascii") else [str(declared)]
    dammit = UnicodeDammit(data, user_encodings=["utf-8", *named, "windows-1252", "latin-1"])
    return _as_text(dammit.unicode_markup or "", path)


def _as_text(text: str, path: Path) -> str:
    if text.count("\0") > 1 + len(text) // 1000:
        raise _not_text(path)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _not_text(path: Path) -> DataError:
    return DataError("This is not a text file that ESBI can read.", "Save it as UTF-8.", path)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        _sync(file.fileno())


def flush_folder(folder: Path) -> None:
    """A new or changed name survives a power cut only once its folder is on the disk."""
    # Windows cannot open a folder, and some network drives cannot sync one.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's own cache. Not every drive offers more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write aside; it takes the place of `path` only if the block succeeds."""
    require_usable_path(path)
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield aside
        flush_to_disk(aside)
        aside.replace(path)
        for named in (path, *new_folders):
            flush_folder(named.parent)
    except OSError as error:
        if error.filename not in (None, str(aside)):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        if aside.exists():
            aside.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as aside:
        aside.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def resource(*parts: str) -> Path:
    """A shipped file: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def user_data_folder() -> Path:
    """Where this machine keeps what belongs to no study."""
    from platformdirs import user_data_path

    return Path(os.environ.get("ESBI_DATA_DIR") or user_data_path("esbi", appauthor=False))
