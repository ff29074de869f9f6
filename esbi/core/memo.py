"""What one build has worked out, kept so that the next need not work it out again."""

import hashlib
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_json

from esbi.core.checked_file import read_checked, write_checked
from esbi.core.progress import Progress, reporting, silent


@dataclass(frozen=True)
class Memo:
    """Each result has one file, which a result from other inputs replaces.

    Results are arrays or JSON, so a tuple inside one may come back as a list.
    """

    folder: Path | None = None
    """None to keep nothing."""
    basis: str = ""
    """A digest of what all the results depend on."""

    def kept(
        self,
        name: str,
        compute: Callable[[], Sequence[Any]],
        inputs: object = None,
        holds: Callable[[Sequence[Any]], bool] = bool,
    ) -> Sequence[Any]:
        """The parts that `compute` gives. `inputs` is whatever they depend on beyond the basis.

        `holds` can refuse kept parts, where only they can say what they depend on.
        """
        if self.folder is None:
            return compute()
        key = digest([self.basis, inputs])
        if (found := read_checked(self.folder / name, key)) is not None and holds(found):
            return found
        write_checked(self.folder / name, key, parts := compute())
        return parts

    def each(
        self,
        name: str,
        keys: Sequence[str],
        compute: Callable[[int], Any],
        stage: str = "",
        progress: Progress = silent,
    ) -> list[Any]:
        """`compute` of each position. Its key holds what it depends on beyond the basis."""
        found = self.folder and read_checked(self.folder / name, self.basis)
        results = list(map(dict(zip(*found or (), strict=True)).get, keys))
        missing = [at for at, result in enumerate(results) if result is None]
        for at in reporting(missing, stage, progress, 500):
            results[at] = compute(at)
        # A few are found again sooner than all are written.
        if self.folder and len(missing) > len(keys) // 500:
            write_checked(self.folder / name, self.basis, [keys, results])
        return results

    def within(self, owner: str) -> Self:
        """For the results of one term source."""
        return replace(self, folder=self.folder and self.folder / digest(owner))

    def forget_all_but(self, owners: Collection[str]) -> None:
        wanted = {self.within(owner).folder for owner in owners}
        for folder in list(self.folder.glob("*/")) if self.folder else ():
            if folder not in wanted:
                shutil.rmtree(folder, ignore_errors=True)


def digest(value: object) -> str:
    return hashlib.sha256(to_json(value)).hexdigest()[:20]


def files_digest(paths: Iterable[Path]) -> str:
    """Of these files, and of those in these folders. One that is missing counts as nothing."""
    digests = []
    for path in paths:
        for file in filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]):
            with file.open("rb") as opened:
                digests.append([file.name, hashlib.file_digest(opened, "sha256").hexdigest()])
    return digest(digests)
