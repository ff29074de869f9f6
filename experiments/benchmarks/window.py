"""From a key press or click to the painted result, log write included, in a real window.

python -m experiments.benchmarks.window BUILT_STUDY
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from esbi.core.events import Mode
from esbi.gui.subject.window import SubjectWindow
from esbi.gui.theme import application
from esbi.study.folder import Study
from experiments.benchmarks.search import queries
from experiments.real_window import virtual_display

_ROUNDS = 100


def latencies(study: Study) -> dict[str, list[float]]:
    qt, rng, key = application(), random.Random(0), Qt.Key
    window = SubjectWindow(study, Mode.PILOT, trial=study.questions()[:1])
    window.present()
    while window.run is None:
        time.sleep(0.05)
        qt.processEvents()
    QTest.qWait(700)
    state, work = window.run.state, window.view.workspace
    search, text, listing = work.search, work.text, state.listing
    times = defaultdict(list)

    def timed(name: str, action: Callable[..., object], *arguments: object) -> None:
        QTest.qWait(5)
        length, start = state.length, time.perf_counter()
        action(*arguments)
        # The first pass lays out, the second paints; sync returns once the X server has it all.
        qt.processEvents()
        qt.sync()
        if state.length > length:
            times[name].append(1000 * (time.perf_counter() - start))

    def click(name: str, rank: int) -> None:
        search.terms.scroll_to(rank)
        centre = search.terms.visualRect(search.terms.model().index(rank)).center()
        left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        timed(name, QTest.mouseClick, search.terms.viewport(), left, plain, centre)

    contexts = [sum(map(len, term.contexts.values())) for term in listing.build.terms]
    largest = np.argsort(-np.bincount(listing.head_row, contexts))[:5].tolist()
    for word, part in queries(listing.build, _ROUNDS):
        for name, query in (("Search", word), ("Substring search", part)):
            search.substring.setChecked(query is part)
            search.box.setText(query)
            timed(name, QTest.keyClick, search.box, key.Key_Return)
        timed("Browse", QTest.mouseClick, search.browse, Qt.MouseButton.LeftButton)
        timed("Jump to a letter", QTest.keyClick, search.terms, rng.choice("bcdefgmnprst"))
        click("Choose a term", int(rng.choice(listing.term_row)))
        click("Choose one of the five largest head rows", rng.choice(largest))
        text.contexts.move_to(rng.randrange(min(text.contexts.count, 5)))
        timed("Open a context", QTest.keyClick, text.contexts, key.Key_Return)
        timed("Turn a page", QTest.keyClick, text.page.currentWidget(), key.Key_Right)
        timed("Type a letter of the answer", QTest.keyClick, work.bar.answer, "a")
    window.close()
    return times


def first_screen(study: Study, environment: dict[str, str]) -> float:
    """Seconds from starting `esbi run` until its window is on the screen."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "esbi", "run", study.folder]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        look = ["xdotool", "search", "--onlyvisible", "--name", "^ESBI"]
        while subprocess.run(look, env=environment, capture_output=True).returncode:
            assert process.poll() is None, "esbi run failed."
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def main(folder: str) -> None:
    study = Study.open(Path(folder))
    with virtual_display() as environment, tempfile.TemporaryDirectory() as home:
        print("| Action | Median ms | 95th percentile ms |\n|---|--:|--:|")
        starts = [1000 * first_screen(study, environment) for _ in range(5)]
        os.environ.update(environment, ESBI_DATA_DIR=home)
        for name, times in {"Start, to the first screen": starts, **latencies(study)}.items():
            print(f"| {name} | {np.median(times):.1f} | {np.percentile(times, 95):.1f} |")
        # Before the X server goes, or Qt would take that for a crash.
        application().shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
