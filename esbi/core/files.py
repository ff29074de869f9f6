"""Reading users' files, and writing ours so that a crash leaves the old or the new."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from esbi.core.errors import DataError

MAX_FILE_BYTES = 500_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if not path.is_file():
        raise DataError("There is no such file.", "Check its name and folder.", path)
    if path.stat().st_size > limit:
        raise DataError(f"The file is over the limit of {limit // 10**6} MB.", "Split it.", path)
    return path.read_bytes()


def decode(data: bytes, path: Path) -> str:
    """The text of a file's bytes, with "\\n" for every kind of line end."""
    from charset_normalizer import from_bytes

    # Brackets and formulas count as "chaos", which must not get a readable file refused.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise DataError("This is not a text file that ESBI can read.", "Save it as UTF-8.", path)
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write aside; it takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield aside
        flush_to_disk(aside)
        aside.replace(path)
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
