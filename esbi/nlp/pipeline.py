"""Finds a spaCy pipeline's folder, fetching it once if need be, without importing spaCy."""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from esbi.core.errors import SetupError
from esbi.core.progress import Progress, silent
from esbi.study.book_settings import DEFAULT_PIPELINE

_VERSION = "3.8.0"
_RELEASE = (
    "https://github.com/explosion/spacy-models/releases/download/"
    "{name}-{version}/{name}-{version}-py3-none-any.whl"
)
_OFFICIAL_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
_CONNECT_SECONDS = 8
_POLL_SECONDS = 0.2
_STAGE = "Fetching the language model"


def ensure_pipeline(
    name: str = DEFAULT_PIPELINE, base_folder: Path = Path(), progress: Progress = silent
) -> Path:
    """The folder to load: `name` under `base_folder`, an installed package, or a cached copy."""
    if found := _pipeline_in(base_folder / name) or _installed(name):
        return found
    if not _OFFICIAL_NAME.fullmatch(name):
        raise SetupError(
            f"The spaCy pipeline “{name}” is neither a folder nor an installed package.",
            f"Set book.pipeline to a pipeline's folder, or to a name such as {DEFAULT_PIPELINE}.",
        )
    cache = Path(os.environ.get("ESBI_CACHE_DIR") or user_cache_path("esbi", appauthor=False))
    home = cache / "pipelines" / f"{name}-{_VERSION}"
    if not _is_pipeline(home):
        _fetch(name, home, progress)
    return home


def _is_pipeline(folder: Path) -> bool:
    return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()


def _pipeline_in(folder: Path) -> Path | None:
    """The folder itself or, as in a package, the one inside it."""
    return next(filter(_is_pipeline, [folder, *sorted(folder.glob(f"{folder.name}-*"))]), None)


def _installed(name: str) -> Path | None:
    package = importlib.util.find_spec(name) if name.isidentifier() else None
    return _pipeline_in(Path(package.origin).parent) if package and package.origin else None


def _fetch(name: str, home: Path, progress: Progress) -> None:
    from filelock import FileLock, Timeout

    home.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(home.parent / f"{name}.lock")
    while not lock.is_locked:
        progress(_STAGE, 0)
        try:
            lock.acquire(timeout=_POLL_SECONDS)
        except Timeout:
            continue
    try:
        if _is_pipeline(home):
            return
        for route in (_from_makers, _from_conda_forge):
            with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
                unpacked = Path(scratch, "unpacked")
                if not route(name, unpacked, progress):
                    continue
                for config in unpacked.rglob(f"{name}-*/config.cfg"):
                    shutil.rmtree(home, ignore_errors=True)
                    config.parent.replace(home)
                    return
    finally:
        lock.release()
    raise SetupError(
        f"The language model {name} could not be fetched from its makers or from conda-forge.",
        f"Connect to the internet and try again; or run “python -m spacy download {name}” on "
        f"another machine and copy its folder {name}-{_VERSION} to {home.parent}.",
    )


def _from_makers(name: str, folder: Path, progress: Progress) -> bool:
    import zipfile
    from http.client import HTTPException
    from urllib.request import urlopen

    address = _RELEASE.format(name=name, version=_VERSION)
    wheel = folder.with_suffix(".whl")
    try:
        with urlopen(address, timeout=_CONNECT_SECONDS) as response, wheel.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            while block := response.read(1 << 18):
                file.write(block)
                progress(_STAGE, file.tell() / size if size else 0)
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)
    except (OSError, HTTPException, zipfile.BadZipFile):
        return False
    return True


def _from_conda_forge(name: str, folder: Path, progress: Progress) -> bool:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        return False
    package = f"spacy-model-{name}={_VERSION}"
    command = [program, "create", "--yes", "--no-deps", "--prefix", str(folder)]
    command += ["--override-channels", "--channel", "conda-forge", package]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            while True:
                progress(_STAGE, 0)
                try:
                    return process.wait(_POLL_SECONDS) == 0
                except subprocess.TimeoutExpired:
                    continue
        finally:
            process.kill()
