"""Scripted subjects on loopback: how fast `esbi serve` answers them, and whether kills lose any.

python -m experiments.benchmarks.server BUILT_STUDY [--subjects 300] [--seconds 60] [--kills 0]

Linux only, as it reads the server's CPU time and memory from /proc.
"""

import argparse
import asyncio
import os
import random
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from esbi.core.events import Action
from esbi.core.words import content_words
from esbi.run.roster import read_roster
from esbi.study.folder import Study
from experiments.real_browser import ScriptedPage, Server

ACTIONS_A_SECOND = 2


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


class Subject:
    """One action a message, which costs the server most. Each draft is one of its own."""

    def __init__(self, link: str, number: int) -> None:
        self.page, self.rng = ScriptedPage(link), random.Random(number)
        self.name, self.drafts, self.answered_drafts = f"subject{number}", 0, []
        self.latencies: list[tuple[float, float]] = []
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def _moves(self) -> Iterator[None]:
        """Add one action to the page's queue, each time round."""
        page, rng = self.page, self.rng
        while True:
            if card := page.view["card"]:
                usable = [each["id"] for each in card["buttons"] if each["enabled"]]
                yield page.add("press", text=usable[-1] if usable else "3")
                continue
            for _ in range(rng.randint(2, 5)):
                if rng.random() < 0.15:
                    yield page.add("browse")
                    yield page.add("jump", text=rng.choice("bcdemprst"))
                else:
                    asked = page.view["question"] or {"text": "mind"}
                    yield page.add("search", text=rng.choice(content_words(asked["text"])))
                count = (page.view["terms"] or {"count": 0})["count"]
                for top in range(0, min(count, 30), 10):
                    yield page.add("see_rows", top=top, bottom=top + 18)
                if count:
                    yield page.add("choose", number=rng.randrange(min(count, 30)))
                    yield page.add("see_contexts", top=0, bottom=6)
                    yield page.add("open", number=0)
                    yield page.add("turn", number=1)
            for _ in range(rng.randint(10, 30)):
                self.drafts += 1
                yield page.add("write", text=f"{self.name} {self.drafts}")
            yield page.add("press", text="submit")

    async def _exchange(self) -> None:
        """As the page does, until it is answered."""
        link = self.page.link
        while True:
            try:
                self._streams = self._streams or await asyncio.open_connection(
                    link.hostname, link.port
                )
                (reader, writer), body = self._streams, self.page.message()
                head = f"POST {link.path}exchange HTTP/1.1\r\nHost: {link.netloc}\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
                header = await reader.readuntil(b"\r\n\r\n")
                assert header.startswith(b"HTTP/1.1 200"), header
                size = int(header.partition(b"content-length: ")[2].partition(b"\r")[0])
                return self.page.take(await reader.readexactly(size))
            except (OSError, EOFError):
                self._streams = None
                await asyncio.sleep(self.rng.uniform(0.35, 1.05))

    async def take_part(self, stop: asyncio.Event) -> None:
        await asyncio.sleep(self.rng.uniform(0, 5))
        await self._exchange()
        moves, due = self._moves(), time.perf_counter()
        while not stop.is_set() and self.page.view["screen"] != "done":
            # Timed from when it was due, so that a slow server cannot lighten its own load.
            due = max(due + self.rng.uniform(0.5, 1.5) / ACTIONS_A_SECOND, time.perf_counter() - 1)
            await asyncio.sleep(due - time.perf_counter())
            next(moves)
            action = self.page.queue[-1]["action"]
            await self._exchange()
            self.latencies.append((due, time.perf_counter() - due))
            if (
                action["do"] == "write"
                and (self.page.view["question"] or {}).get("draft") == action["text"]
            ):
                self.answered_drafts.append(action["text"])
        await self._exchange()


async def _load(server: Server, count: int, seconds: float, kills: int) -> list[Subject]:
    subjects, stop = [Subject(server.link, number) for number in range(count)], asyncio.Event()
    tasks = [asyncio.create_task(subject.take_part(stop)) for subject in subjects]
    await asyncio.sleep(10)
    began, cpu = time.perf_counter(), cpu_seconds(server.process.pid)
    rng = random.Random(0)
    for _ in range(kills):
        server.kill()
        await asyncio.to_thread(server.start)
        await asyncio.sleep(rng.uniform(0.3, 4))
    if not kills:
        await asyncio.sleep(seconds)
        cpu = cpu_seconds(server.process.pid) - cpu
        ms = [1000 * took for each in subjects for due, took in each.latencies if due > began]
        print(
            "| Subjects | Actions a second | Median ms | 95th percentile | CPU ms an action | MB |"
        )
        print(
            f"|{'--:|' * 6}\n| {count} | {len(ms) / seconds:.0f} | {np.median(ms):.0f}", end=" | "
        )
        peak = _peak_megabytes(server.process.pid)
        print(f"{np.percentile(ms, 95):.0f} | {1000 * cpu / len(ms):.2f} | {peak:.0f} |")
    stop.set()
    await asyncio.gather(*tasks)
    return subjects


def check_log(study: Study, subjects: list[Subject]) -> int:
    """Every draft that was answered is in the log, once and in order. Returns how many."""
    roster = read_roster(study)
    assert not roster.failures and len(roster.runs) == len(subjects), "A run was lost or doubled."
    with closing(sqlite3.connect(roster.runs[0].stored.file)) as log:
        assert log.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    stored = {}
    for entry in roster.runs:
        events = entry.stored.events()
        assert [event.t for event in events] == sorted(event.t for event in events)
        if drafts := [event.data["text"] for event in events if event.kind is Action.DRAFT]:
            stored[drafts[0].split()[0]] = drafts
    for subject in subjects:
        assert subject.page.reply["running"], "A run did not resume."
        assert stored.get(subject.name, []) == subject.answered_drafts, (
            "An action was lost or doubled."
        )
    return sum(map(len, stored.values()))


def measure(folder: Path, subjects: int, seconds: float = 60, kills: int = 0) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ignored = shutil.ignore_patterns("logs", "visitors", "cache")
        study = Study.open(shutil.copytree(folder, Path(scratch, "study"), ignore=ignored))
        with Server(study.folder) as server:
            done = asyncio.run(_load(server, subjects, seconds, kills))
        drafts = check_log(study, done)
        print(
            f"\nAfter {kills} kills, all {subjects} runs and {drafts:,} answered drafts are there."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    for name, default in (("subjects", 300), ("seconds", 60), ("kills", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    measure(**vars(parser.parse_args()))
