"""What a process costs, from its start to its exit."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*arguments: object) -> Cost:
    """Run Python with these arguments. Needs a POSIX system, for the child's peak memory."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    megabytes = usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
