"""The build folder. `current` names the subfolder in force, so one rename swaps a build."""

import json
import secrets
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from esbi.core.build import Build
from esbi.core.checked_file import read_checked, write_checked
from esbi.core.errors import StudyError
from esbi.core.files import write_bytes, write_text
from esbi.core.garbage import without_cycle_collection
from esbi.core.term_columns import TermColumns
from esbi.study.folder import Study

_PREFIX = "terms-"
_QUICK_LAYOUT = 1
"""Raise it when a quick copy changes, so that older ones are passed over."""

_held: WeakValueDictionary[tuple[Path, str], Build] = WeakValueDictionary()
_loading = Lock()


@dataclass(frozen=True)
class BuildFolder:
    folder: Path

    @cached_property
    def build(self) -> Build:
        """One that this process still holds, as the studio does, is not read again."""
        key = self.folder.absolute(), self._key
        with _loading:
            build = _held[key] = _held.get(key) or self._read_build()
        return build

    def _read_build(self) -> Build:
        if self._quick_terms and (rest := self.quick_copy("text")):
            build_id, content = rest
            with without_cycle_collection():
                build = Build.from_content(content, self.columns)
            build.packed, build.id = self._packed, build_id
            return build
        with self._reading():
            return Build.unpack(self._packed)

    @property
    def sources(self) -> list[str]:
        return self._quick_terms[0] if self._quick_terms else self.build.sources

    @property
    def columns(self) -> TermColumns:
        """The build's terms, which load sooner without its text."""
        return self._quick_terms[1] if self._quick_terms else self.build.columns

    @cached_property
    def _packed(self) -> bytes:
        with self._reading():
            return (self.folder / "material.json.z").read_bytes()

    @cached_property
    def _key(self) -> str:
        return _quick_key(self._packed)

    @cached_property
    def _quick_terms(self) -> tuple[list[str], TermColumns] | None:
        stored = self.quick_copy("terms")
        return (stored[0], TermColumns(*stored[1:])) if stored else None

    def quick_copy(self, part: str) -> list[Any] | None:
        """None in an older build, and if either the copy or the build itself is damaged."""
        with without_cycle_collection():
            return read_checked(self.folder / f"{part}.quick", self._key)

    @cached_property
    def account(self) -> dict[str, Any]:
        """What the build had to say, as it was handed to `publish`."""
        with self._reading():
            return json.loads((self.folder / "account.json").read_bytes())

    @cached_property
    def inputs(self) -> str:
        """The fingerprint of what it was built from."""
        with self._reading():
            return (self.folder / "inputs.txt").read_text("utf-8")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, ValueError, zlib.error) as error:
            remedy = "Delete the folder, and run `esbi build`."
            raise StudyError("The build is damaged.", remedy, self.folder.parent) from error


def is_built(study: Study) -> bool:
    return (study.build_folder / "current").is_file()


def load_build(study: Study) -> BuildFolder:
    """Cheap: each part is read when it is first used."""
    if not is_built(study):
        remedy = f'Run `esbi build "{study.folder}"`.'
        raise StudyError("The study has not been built.", remedy, study.folder)
    name = (study.build_folder / "current").read_text("utf-8", errors="replace").strip()
    return BuildFolder(study.build_folder / Path(name).name)


def publish(
    study: Study,
    build: Build,
    account: Mapping[str, Any],
    inputs: str,
    quick_copies: Mapping[str, Sequence[object]] = {},
) -> BuildFolder:
    """Store a build, and put it in force only once it is whole."""
    from filelock import FileLock

    study.build_folder.mkdir(exist_ok=True)
    with FileLock(study.build_folder / ".lock"):
        built = BuildFolder(study.build_folder / f"{_PREFIX}{secrets.token_hex(4)}")
        try:
            _store(build, built.folder, quick_copies)
            write_text(built.folder / "account.json", json.dumps(account, ensure_ascii=False))
            write_text(built.folder / "inputs.txt", inputs)
            write_text(study.build_folder / "current", built.folder.name)
        finally:
            kept = load_build(study).folder if is_built(study) else None
            for folder in study.build_folder.glob(f"{_PREFIX}*"):
                if folder != kept:
                    shutil.rmtree(folder, ignore_errors=True)
    return built


def _store(build: Build, folder: Path, quick_copies: Mapping[str, Sequence[object]]) -> None:
    """As logs hold it, and in parts that load several times sooner."""
    write_bytes(folder / "material.json.z", build.packed)
    key = _quick_key(build.packed)
    own = {"terms": [build.sources, *build.columns.stored], "text": [build.id, build.content()]}
    for part, stored in {**own, **quick_copies}.items():
        write_checked(folder / f"{part}.quick", key, stored)


def _quick_key(packed: bytes) -> str:
    return f"{_QUICK_LAYOUT}-{zlib.crc32(packed)}"
