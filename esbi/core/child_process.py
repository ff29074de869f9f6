"""Doing work in a fresh process: a build forks and loads spaCy, which a window must not."""

import multiprocessing
import os
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name
from typing import Any

from esbi.core.errors import Cancelled, EsbiError, SetupError
from esbi.core.progress import Progress

_POLL_SECONDS = 0.05
_TIDYING_SECONDS = 0.7


def in_child(function: str, *arguments: object, progress: Progress) -> Any:
    """The result of `function(*arguments, progress=…)`, which is named as "module:function".

    Only the child imports the module. It is stopped promptly if `progress` raises, even in a
    step that reports nothing.
    """
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(sender, function, arguments))
    with sender:
        child.start()
    latest = ("Starting", 0.0)
    try:
        while True:
            progress(*latest)
            # Asked first: a child may send its result and end between the two questions.
            alive = child.is_alive()
            if not receiver.poll(_POLL_SECONDS):
                if alive:
                    continue
                raise EOFError
            kind, value = receiver.recv()
            if kind == "result":
                return value
            if kind == "error":
                raise value
            latest = value
    except (EOFError, BrokenPipeError):
        problem = "The work stopped suddenly, perhaps for lack of memory."
        raise SetupError(problem, "Close other programs, and try again.") from None
    finally:
        # The child's next report now fails, which it takes for Cancel.
        receiver.close()
        _stop(child)


def _stop(child: BaseProcess) -> None:
    child.join(_TIDYING_SECONDS)
    if child.exitcode != 0 and child.pid and sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.join()
    child.close()


def _serve(sender: Any, function: str, arguments: tuple[object, ...]) -> None:
    if sys.platform != "win32":
        # A group of its own, so that its workers can be stopped with it.
        os.setpgid(0, 0)

    def send(kind: str, value: object) -> None:
        try:
            sender.send((kind, value))
        except OSError:
            raise Cancelled from None

    def progress(stage: str, done: float) -> None:
        send("progress", (stage, done))

    with suppress(Cancelled):
        try:
            send("result", resolve_name(function)(*arguments, progress=progress))
        except (EsbiError, OSError) as error:
            send("error", error)
        except Exception:
            send("error", RuntimeError(traceback.format_exc()))
