"""`esbi serve` on loopback, and a real browser or a scripted page in front of it."""

import http.client
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from esbi.run.actions import TARGETS

_PATIENCE_SECONDS = 60


class Server:
    """The real command. After `kill`, `start` brings it back at the same link."""

    def __init__(self, folder: Path, *options: str) -> None:
        self._command = [sys.executable, "-m", "esbi", "serve", str(folder), *options]
        self.port = 0
        self.start()

    def start(self) -> None:
        command = [*self._command, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().strip()
        assert self.link, "esbi serve failed."
        self.port = urlsplit(self.link).port

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class ScriptedPage:
    """Says and remembers what the page would, and knows no more."""

    def __init__(self, link: str, secret: str = "", now: Callable[[], float] = time.perf_counter):
        self.link, self.secret, self.now = urlsplit(link), secret or secrets.token_hex(24), now
        self.tab = secrets.token_hex(8)
        self.view: dict[str, Any] = {}
        self.reply: dict[str, Any] = {"number": 0}
        self.queue: list[dict[str, Any]] = []
        self.number = 0
        self.received: list[str] = []

    def add(self, do: str, **details: object) -> None:
        part = self.view.get(TARGETS.get(do, ""))
        action = {"do": do, "on": part["id"] if isinstance(part, dict) else part or "", **details}
        self.number += 1
        self.queue.append({"number": self.number, "at": 1000 * self.now(), "action": action})

    def message(self, **extras: object) -> bytes:
        fields = {"secret": self.secret, "tab": self.tab, "query": self.link.query}
        fields |= {"have": self.reply["number"], "sent": 1000 * self.now(), "actions": self.queue}
        return json.dumps(fields | extras).encode()

    def take(self, body: bytes | str) -> None:
        self.reply = reply = json.loads(body)
        self.view |= reply["view"]
        self.number = max(self.number, reply["done"])
        self.queue = [each for each in self.queue if each["number"] > reply["done"]]

    def post(self, body: bytes) -> tuple[int, bytes]:
        with closing(http.client.HTTPConnection(self.link.netloc, timeout=30)) as connection:
            connection.request("POST", f"{self.link.path}exchange", body)
            response = connection.getresponse()
            return response.status, response.read()

    def exchange(self, **extras: object) -> "ScriptedPage":
        status, body = self.post(self.message(**extras))
        assert status == 200, (status, body)
        self.received.append(body.decode())
        self.take(body)
        return self


@contextmanager
def chromium(width: int = 1280, height: int = 800) -> Iterator["Browser"]:
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-dev-shm-usage"
    flags += f" window-size={width},{height}" + " no-sandbox" * (os.geteuid() == 0)
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        yield Browser(driver)


class Browser:
    """Works the page as a person does: by what is on the screen, with real keys and clicks."""

    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def wait(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The page still shows: {self.text()}")
            time.sleep(0.02)
        return found

    def text(self) -> str:
        return self.driver.execute_script("return document.body.innerText")

    def _awake(self) -> bool:
        return not self.driver.execute_script("return document.body.classList.contains('asleep')")

    def sees(self, text: str) -> None:
        self.wait(lambda: text in self.text() and self._awake())

    def find(self, selector: str, text: str = "") -> Any:
        script = """return [...document.querySelectorAll(arguments[0])].find((each) =>
            each.checkVisibility({visibilityProperty: true}) && !each.disabled
            && (!arguments[1] || each.textContent === arguments[1]))"""
        found = self.wait(lambda: self.driver.execute_script(script, selector, text))
        self.wait(self._awake)
        return found

    def press(self, *texts: str) -> None:
        for text in texts:
            self.find("button, label", text).click()

    def keys(self, *keys: str) -> None:
        self.driver.switch_to.active_element.send_keys(*keys)
