"""CPU for an action of ESBI's, beside oTree's for a live message that it stores.

python -m experiments.benchmarks.server_rival BUILT_STUDY OTREE_PROGRAM

oTree pins older libraries than ours, so install it in an environment of its own.
"""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from html import unescape
from pathlib import Path
from urllib.request import Request, urlopen

import websocket

from experiments.benchmarks.server import ACTIONS_A_SECOND, cpu_seconds, measure

_SUBJECTS, _SECONDS = 50, 30
_PROJECT = {
    "settings.py": """
SESSION_CONFIGS = [dict(name="actions", app_sequence=["actions"], num_demo_participants=2)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, SECRET_KEY = "en", "benchmark"
""",
    "actions/__init__.py": """
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "actions", 2, 1

class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer): pass

class Stored(ExtraModel):
    player = models.Link(Player)
    data = models.LongStringField()

class Work(Page):
    @staticmethod
    def live_method(player, data):
        Stored.create(player=player, data=str(data))
        return {player.id_in_group: "done"}

page_sequence = [Work]
""",
    "actions/Work.html": "{{ block content }}{{ endblock }}",
    "_static/empty.txt": "",
}


def _json(address: str, content: object = None) -> dict:
    body = None if content is None else json.dumps(content).encode()
    with urlopen(Request(address, body, {"Content-Type": "application/json"})) as response:
        return json.load(response)


def _live_sockets(host: str) -> list[websocket.WebSocket]:
    settings = {"session_config_name": "actions", "num_participants": _SUBJECTS}
    session = _json(f"http://{host}/api/sessions", settings)["code"]
    sockets = []
    for each in _json(f"http://{host}/api/get_session/{session}", {})["participants"]:
        with urlopen(f"http://{host}/InitializeParticipant/{each['code']}") as page:
            path = unescape(re.search(r"/live\?[^\"']+", page.read().decode())[0])
        sockets.append(websocket.create_connection(f"ws://{host}{path}"))
    return sockets


def otree_milliseconds(program: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{(port := free.getsockname()[1])}"
    environment = {"PATH": f"{program.parent}{os.pathsep}{os.defpath}", "OTREE_PRODUCTION": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in _PROJECT.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_text(text)
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        server = subprocess.Popen(
            [program, "prodserver", host], cwd=scratch, env=environment, process_group=0, **quiet
        )
        try:
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            sockets, count = _live_sockets(host), _SUBJECTS * ACTIONS_A_SECOND * _SECONDS
            cpu, began = cpu_seconds(server.pid), time.perf_counter()
            for number in range(count):
                time.sleep(max(began + number * _SECONDS / count - time.perf_counter(), 0))
                sockets[number % _SUBJECTS].send(json.dumps({"do": "write", "text": str(number)}))
                assert "done" in sockets[number % _SUBJECTS].recv()
            cpu = cpu_seconds(server.pid) - cpu
            with closing(sqlite3.connect(Path(scratch, "db.sqlite3"))) as stored:
                assert (
                    stored.execute("SELECT count(*) FROM actions_stored").fetchone()[0] >= count - 1
                )
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()
    return 1000 * cpu / count


if __name__ == "__main__":
    measure(Path(sys.argv[1]), _SUBJECTS, _SECONDS)
    print(f"\noTree, under the same load: {otree_milliseconds(Path(sys.argv[2])):.2f} ms of CPU.")
