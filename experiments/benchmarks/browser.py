"""From a key press to the painted result in a real browser, with the server on loopback.

python -m experiments.benchmarks.browser BUILT_STUDY [ROUNDS]

The page's own clock runs from the key's event to the first frame after the server's answer, so the
log's commit is included. It needs Chromium and its driver.
"""

import os
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from selenium.webdriver import Keys

from esbi.core.build import Build
from esbi.study.builds import load_build
from esbi.study.folder import Study
from experiments.benchmarks.search import queries
from experiments.real_browser import Browser, Server, chromium

_STOPWATCH = """
const watch = (window.watch = {}), send = fetch;
addEventListener("keydown", (event) => (watch.pressed = event.timeStamp), true);
window.fetch = async (address, options) => {
  const awaited = JSON.parse(options.body).actions.some(({ action }) => action.do === watch.action);
  const response = await send(address, options), read = response.json.bind(response);
  const stop = () => (watch.ms ??= performance.now() - watch.pressed);
  if (awaited)
    response.json = () => read().finally(() => requestAnimationFrame(() => setTimeout(stop)));
  return response;
};"""


def _actions(browser: Browser, build: Build, rounds: int) -> dict[str, list[float]]:
    script, rng, times = browser.driver.execute_script, random.Random(0), defaultdict(list)

    def timed(name: str, action: str, *keys: str) -> None:
        script("watch.action = arguments[0]; watch.ms = null", action)
        browser.keys(*keys)
        times[name].append(browser.wait(lambda: script("return watch.ms")))

    script(_STOPWATCH)
    for word, _ in queries(build, rounds):
        timed("Browse", "browse", Keys.CONTROL, "b")
        timed("Jump to a letter", "jump", rng.choice("bcdefgmnprst"))
        browser.keys(Keys.CONTROL, "f")
        browser.keys(word)
        timed("Search", "search", Keys.ENTER)
        browser.keys(Keys.DOWN, Keys.DOWN)
        timed("Choose a term", "choose", Keys.ENTER)
        browser.find("#contexts").send_keys(Keys.HOME)
        timed("Open a context", "open", Keys.ENTER)
        last = script("return document.getElementById('next').disabled")
        timed("Turn a page", "turn", Keys.LEFT if last else Keys.RIGHT)
        browser.keys(Keys.CONTROL, "r")
        timed("Type a letter of the answer", "write", "a")
    return times


def main(folder: str, rounds: str = "100") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ESBI_DATA_DIR"] = scratch
        ignored = shutil.ignore_patterns("logs", "cache")
        study = Study.open(shutil.copytree(folder, Path(scratch, "study"), ignore=ignored))
        with Server(study.folder, "--pilot") as server, chromium() as browser:
            start = time.perf_counter()
            browser.driver.get(server.link)
            browser.wait(lambda: "I agree" in browser.text())
            times = {"Open the link, once": [1000 * (time.perf_counter() - start)]}
            browser.press("I agree", "Start the practice", "Skip practice", "Yes, skip it", "Start")
            browser.sees("QUESTION 1")
            times |= _actions(browser, load_build(study).build, int(rounds))
    print("| Action | Median ms | 95th percentile ms |\n|---|--:|--:|")
    for name, found in times.items():
        print(f"| {name} | {np.median(found):.1f} | {np.percentile(found, 95):.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
