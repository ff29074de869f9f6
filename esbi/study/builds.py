"""The build folder. `current` names the subfolder in force, so one rename swaps a build."""

import json
import secrets
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from esbi.core.build import Build
from esbi.core.errors import StudyError
from esbi.core.files import write_bytes, write_text
from esbi.study.folder import Study

_PREFIX = "terms-"


@dataclass(frozen=True)
class BuildFolder:
    folder: Path

    @cached_property
    def build(self) -> Build:
        with self._reading():
            return Build.unpack((self.folder / "material.json.z").read_bytes())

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


def publish(study: Study, build: Build, account: Mapping[str, Any], inputs: str) -> BuildFolder:
    """Store a build, and put it in force only once it is whole."""
    from filelock import FileLock

    study.build_folder.mkdir(exist_ok=True)
    with FileLock(study.build_folder / ".lock"):
        built = BuildFolder(study.build_folder / f"{_PREFIX}{secrets.token_hex(4)}")
        try:
            write_bytes(built.folder / "material.json.z", build.packed)
            write_text(built.folder / "account.json", json.dumps(account, ensure_ascii=False))
            write_text(built.folder / "inputs.txt", inputs)
            vars(built)["build"] = build
            write_text(study.build_folder / "current", built.folder.name)
        finally:
            kept = load_build(study).folder if is_built(study) else None
            for folder in study.build_folder.glob(f"{_PREFIX}*"):
                if folder != kept:
                    shutil.rmtree(folder, ignore_errors=True)
    return built
