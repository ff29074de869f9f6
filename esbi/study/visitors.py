"""What a study keeps about subjects in a browser apart from its logs, in records/visitors.

These files are also how the studio and the commands speak to a server, which has no pages for
experimenters.
"""

import json
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout

from esbi.core.errors import StudyError
from esbi.core.files import write_text
from esbi.core.tables import read_table, write_table
from esbi.study.folder import Study

GENERAL, PILOT = "general", "pilot"
"""The names of the two links that are not personal."""

Order = Literal["end", "release", "extra_time"]


class Visitor(NamedTuple):
    run: str
    platform_id: str
    """Or the name of their personal link; empty if they came with neither."""
    browser: str
    """A digest of the secret that their browser holds; empty once the run has been released."""


class Whereabouts(NamedTuple):
    place: str
    last_action: float
    """In seconds since 1970, to the nearest ten."""


def personal_links(count: int) -> list[str]:
    return [f"L{number:03}" for number in range(1, count + 1)]


class VisitorFiles:
    def __init__(self, study: Study) -> None:
        self.folder = study.records_folder / "visitors"
        self.links_file = self.folder / "links.csv"

    def visitors(self) -> dict[str, Visitor]:
        """By run."""
        found = {}
        for path in self.folder.glob("r????????????.json"):
            try:
                found[path.stem] = Visitor(path.stem, **json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                remedy = (
                    "Restore it from a backup; or delete it, and lose this subject's platform id."
                )
                raise StudyError("This file is damaged.", remedy, path) from error
        return found

    def keep(self, visitor: Visitor) -> None:
        content = {"platform_id": visitor.platform_id, "browser": visitor.browser}
        write_text(self.folder / f"{visitor.run}.json", json.dumps(content))

    def forget(self, run: str) -> None:
        (self.folder / f"{run}.json").unlink(missing_ok=True)

    def links(self) -> dict[str, str]:
        """Each link's key, by its name."""
        if not self.links_file.exists():
            return {}
        rows = read_table(self.links_file, {"name": (), "key": ()}, ["name", "key"]).rows
        return {row["name"]: row["key"] for row in rows if row["name"] and row["key"]}

    def make_links(self, personal: int = 0) -> dict[str, str]:
        """See that the two general links exist, and at least this many personal ones."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".links.lock"):
            links = self.links()
            names = [GENERAL, PILOT, *personal_links(personal)]
            # The letter keeps a spreadsheet from reading a key as a number.
            if new := {name: f"k{secrets.token_hex(12)}" for name in names if name not in links}:
                write_table(self.links_file, ["name", "key"], (links | new).items())
        return links | new

    @property
    def closed(self) -> bool:
        """No newcomer is let in."""
        return (self.folder / "closed").exists()

    @closed.setter
    def closed(self, closed: bool) -> None:
        if closed:
            write_text(self.folder / "closed", "")
        else:
            (self.folder / "closed").unlink(missing_ok=True)

    def give_order(self, run: str, order: Order, seconds: float = 0) -> None:
        """A server carries it out within a second, or else when it is next started."""
        path = self.folder / f"{run}.{secrets.token_hex(4)}.order"
        write_text(path, json.dumps([order, seconds]))

    def orders(self) -> Iterator[tuple[Path, str, Order, float]]:
        """The file, to delete once the order is carried out; the run; the order; its seconds."""
        for path in sorted(self.folder.glob("r*.order")):
            with suppress(OSError, ValueError):
                order, seconds = json.loads(path.read_bytes())
                yield path, path.name.partition(".")[0], order, seconds

    def serving(self) -> FileLock:
        """Held by the study's one server."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".server.lock", timeout=1)

    def post_whereabouts(self, by_subject: Mapping[str, Whereabouts]) -> None:
        # Not flushed to the disk: it is worth nothing once the server has stopped.
        (aside := self.folder / ".live").write_text(json.dumps(by_subject), "utf-8")
        aside.replace(self.folder / "live.json")

    def whereabouts(self) -> dict[str, str] | None:
        """Where each subject with an open run is, in words; None if no server is running."""
        if not self.folder.is_dir():
            return None
        with suppress(Timeout), self.serving().acquire(timeout=0):
            return None
        try:
            posted = json.loads((self.folder / "live.json").read_bytes())
        except (OSError, ValueError):
            return {}
        return {
            subject: place
            + (f", idle for {idle} min" if (idle := int(time.time() - then) // 60) > 0 else "")
            for subject, (place, then) in posted.items()
        }
