"""Logged times against the times at which xdotool sent the keys.

python -m experiments.benchmarks.timing BUILT_STUDY
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from esbi.core.events import Action
from esbi.run.roster import read_roster
from esbi.study.folder import Study
from experiments.real_window import RealWindow, virtual_display

_KEYS = 200


def main(folder: str) -> None:
    rng, sent = random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch, virtual_display() as display:
        copy = shutil.copytree(folder, Path(scratch, "study"), ignore=lambda *_: ["logs", "cache"])
        display["ESBI_DATA_DIR"] = scratch
        with RealWindow(display, "run", copy, "--subject", "S1") as window:
            for text in ("I agree", "Start the practice", "Skip practice", "Yes, skip it", "Start"):
                window.press(text)
            window.sees("Question")
            window.keys("ctrl+r")
            # One xdotool reading a script, so that its own start is not counted.
            with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, env=display) as keys:
                for _ in range(_KEYS):
                    time.sleep(rng.uniform(0.05, 0.2))
                    sent.append(time.perf_counter())
                    os.write(keys.stdin.fileno(), b"key --delay 0 a\n")
            window.press("Submit answer")
            window.sees("How hard")
        events = read_roster(Study.open(copy)).runs[0].stored.events()
    logged = [event.t for event in events if event.kind is Action.DRAFT]
    errors = 1000 * (np.array(logged) - sent)
    errors = abs(errors - np.median(errors))
    print("| Keys | Median error ms | 95th percentile ms | Largest ms |\n|--:|--:|--:|--:|")
    print(f"| {len(sent)} |", *(f"{error:.2f} |" for error in np.percentile(errors, [50, 95, 100])))


if __name__ == "__main__":
    main(*sys.argv[1:])
