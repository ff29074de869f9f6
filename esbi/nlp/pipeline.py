"""Finds a spaCy pipeline's folder, fetching it once if need be, without importing spaCy."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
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
    causes = []
    try:
        if _is_pipeline(home):
            return
        for route in (_from_makers, _from_conda_forge):
            with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
                unpacked = Path(scratch, "unpacked")
                try:
                    route(name, unpacked, progress)
                except SetupError as failure:
                    causes.append(failure.problem)
                    continue
                for config in unpacked.rglob(f"{name}-*/config.cfg"):
                    shutil.rmtree(home, ignore_errors=True)
                    config.parent.replace(home)
                    return
    finally:
        lock.release()
    raise SetupError(
        " ".join([f"The language model {name} could not be fetched.", *causes]),
        f"Mend that and try again; or run “python -m spacy download {name}” on "
        f"another machine and copy its folder {name}-{_VERSION} to {home.parent}.",
    )


def _from_makers(name: str, folder: Path, progress: Progress) -> None:
    import ssl
    import zipfile
    from http.client import HTTPException
    from urllib.request import urlopen

    import certifi

    # Some builds of Python come with no root certificates. An institution's own stay trusted.
    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())
    address = _RELEASE.format(name=name, version=_VERSION)
    wheel = folder.with_suffix(".whl")
    try:
        with (
            urlopen(address, timeout=_CONNECT_SECONDS, context=trusted) as response,
            wheel.open("wb") as file,
        ):
            size = int(response.headers.get("Content-Length", 0))
            while block := response.read(1 << 18):
                file.write(block)
                progress(_STAGE, file.tell() / size if size else 0)
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise SetupError(_cause(error)) from error


def _cause(error: Exception) -> str:
    import ssl
    from urllib.error import HTTPError, URLError

    if isinstance(error, HTTPError):
        error.close()
        return f"Its makers' server answered “{error.code} {error.reason}”, so check its name."
    if not isinstance(error, URLError):
        return f"The download broke off, or could not be stored ({error})."
    if isinstance(error.reason, ssl.SSLCertVerificationError):
        return (
            f"The server's certificate is not trusted ({error.reason.verify_message}). "
            "This computer's date may be wrong, or a proxy may stand in between."
        )
    return f"Its makers' server cannot be reached ({error.reason}), so check the connection."


def _from_conda_forge(name: str, folder: Path, progress: Progress) -> None:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        return
    package = f"spacy-model-{name}={_VERSION}"
    command = [program, "create", "--yes", "--no-deps", "--prefix", str(folder)]
    command += ["--override-channels", "--channel", "conda-forge", package]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            while process.poll() is None:
                progress(_STAGE, 0)
                time.sleep(_POLL_SECONDS)
        finally:
            process.kill()
    if process.returncode:
        raise SetupError(f"{Path(program).stem} could not get it from conda-forge either.")


def failure_to_load(pipeline: Path, error: Exception) -> SetupError:
    """What to tell the user. Some pipelines need a package that spaCy does not bring."""
    if lacking := _lacking_packages(pipeline, error):
        names = " ".join(lacking)
        return SetupError(
            f"This pipeline needs what is not installed: {', '.join(lacking)}.",
            f"Run “pipx inject esbi {names}” or, in ESBI's own environment, “pip install {names}”.",
            pipeline,
        )
    reason = str(error).strip().partition("\n")[0]
    problem = f"spaCy cannot load this pipeline ({reason})."
    return SetupError(problem, "Delete it and get it again.", pipeline)


def _lacking_packages(pipeline: Path, error: Exception) -> list[str]:
    """Those that the pipeline declares or, failing that, the one whose import failed."""
    from importlib.metadata import Distribution

    try:
        declared = json.loads((pipeline / "meta.json").read_bytes()).get("requirements", [])
    except (OSError, ValueError):
        return []
    names = [name[0] for line in declared if (name := re.match(r"[\w.-]+", line))]
    lacking = [name for name in names if not any(Distribution.discover(name=name))]
    imports = (error, error.__cause__, error.__context__)
    return lacking or [e.name for e in imports if isinstance(e, ModuleNotFoundError) and e.name][:1]
