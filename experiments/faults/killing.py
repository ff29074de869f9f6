"""Running work in a real process, and killing it."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable

# A fork of a process that has done the imports starts in milliseconds.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["esbi.gui.subject.window", "experiments.faults.jobs"])


def killed(
    work: Callable[..., object], arguments: tuple[object, ...], after: float
) -> list[object]:
    """Kill `work(pipe, *arguments)` so long after its first message. Return its messages."""
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_in_own_group, args=(work, theirs, *arguments))
    process.start()
    theirs.close()
    messages = [ours.recv()]
    deadline = time.monotonic() + after
    with ours:
        try:
            while ours.poll(max(deadline - time.monotonic(), 0)) and time.monotonic() < deadline:
                messages.append(ours.recv())
            os.killpg(process.pid, signal.SIGKILL)
            while True:
                messages.append(ours.recv())
        except (EOFError, ProcessLookupError):
            process.join()
    assert process.exitcode in (0, -signal.SIGKILL), "The process failed by itself."
    return messages


def _in_own_group(work: Callable[..., object], *arguments: object) -> None:
    os.setpgrp()
    work(*arguments)
