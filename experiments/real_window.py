"""`esbi run` in a real window under Xvfb, driven by xdotool.

Run as a module, this is the ordinary `esbi` command, which also reports what is on screen.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

Screen = dict[str, Any]

_PATIENCE_SECONDS = 90


@contextmanager
def virtual_display(size: str = "1366x768") -> Iterator[dict[str, str]]:
    """Yield the environment in which programs use a new X server."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]
    with subprocess.Popen([*command, f"{size}x24"], stdout=subprocess.PIPE, text=True) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            yield os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


class RealWindow:
    def __init__(self, environment: dict[str, str], *arguments: object) -> None:
        self._environment = environment
        self.screen: Screen = {"title": None, "buttons": {}, "terms": [], "contexts": []}
        self._process = subprocess.Popen(
            [sys.executable, "-m", "experiments.real_window", *map(str, arguments)],
            cwd=Path(__file__).parents[1],
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._listener = Thread(target=self._listen)
        self._listener.start()

    def _listen(self) -> None:
        for line in self._process.stdout:
            self.screen = json.loads(line)

    def wait(self, condition: Callable[[Screen], object]) -> Screen:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (screen := self.screen).get("asleep") or not condition(screen):
            if time.monotonic() > deadline or self._process.poll() is not None:
                raise TimeoutError(f"The window still shows {screen}")
            time.sleep(0.005)
        return screen

    def sees(self, title: str) -> Screen:
        return self.wait(lambda screen: (screen["title"] or "").startswith(title))

    def xdotool(self, *arguments: object) -> None:
        subprocess.run(["xdotool", *map(str, arguments)], env=self._environment, check=True)

    def keys(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def type(self, text: str) -> None:
        self.xdotool("type", "--", text)

    def enter(self, text: str) -> None:
        self.type(text)
        self.keys("Return")

    def click(self, point: list[int], times: int = 1) -> None:
        self.xdotool("mousemove", *point, "click", "--repeat", times, "--delay", 120, 1)

    def press(self, text: str, times: int = 1) -> None:
        self.click(self.wait(lambda screen: text in screen["buttons"])["buttons"][text], times)

    def __enter__(self) -> "RealWindow":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._listener.join()
        self._process.communicate()


def _screen(window: Any) -> Screen:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QAbstractButton

    def centre(widget: Any, area: Any) -> tuple[int, int]:
        return widget.mapToGlobal(area.center()).toTuple()

    def rows(view: Any) -> list[dict[str, Any]]:
        top = max(view.rowAt(0), 0)
        indexes = map(view.model().index, range(top, min(top + 60, view.count)))
        return [
            {"text": index.data(), "at": centre(view.viewport(), view.visualRect(index))}
            for index in indexes
            if view.isVisible() and view.viewport().rect().contains(view.visualRect(index).center())
        ]

    card, work = window.view.card, window.view.workspace
    return {
        "asleep": (card or work).testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents),
        "title": card.title if card else f"Question: {work.bar.question.text()}",
        "buttons": {
            button.text(): centre(button, button.rect())
            for button in window.findChildren(QAbstractButton)
            if button.isVisible() and button.isEnabled()
        },
        "terms": rows(work.search.terms),
        "contexts": rows(work.text.contexts),
        "letters": centre(work.search.letters, work.search.letters.rect()),
    }


def _run_reporting() -> None:
    from PySide6.QtCore import QTimer

    from esbi.cli.main import main
    from esbi.gui.theme import application

    qt = application()

    def report() -> None:
        if (window := qt.activeWindow()) and hasattr(window, "view"):
            print(json.dumps(_screen(window)), flush=True)

    timer = QTimer(qt, interval=40)
    timer.timeout.connect(report)
    timer.start()
    main()


if __name__ == "__main__":
    _run_reporting()
