"""Many subjects' actions in one commit, since the disk takes as long for one as for a hundred."""

import asyncio
import time

from esbi.core.errors import LogError, Withdrawn
from esbi.run.admission import Admission
from esbi.web.exchange import Exchange
from esbi.web.reception import report

_LONGEST_WAIT_SECONDS = 0.02


class GroupCommits:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._due: dict[int, Exchange] = {}
        self._next: asyncio.Event | None = None
        self._not_before, self._failure = 0.0, ""

    async def saved(self, exchange: Exchange) -> None:
        """Returns when all that the run has taken is on the disk, or the run has halted."""
        run = exchange.visit.run
        while run and run.unsaved and not run.halt:
            self._due[id(exchange)] = exchange
            if self._next is None:
                self._next = asyncio.Event()
                wait = max(self._not_before - time.perf_counter(), 0)
                asyncio.get_running_loop().call_later(wait, self._commit, self._next)
            await self._next.wait()

    def _commit(self, committed: asyncio.Event) -> None:
        """In the event loop's own thread: whoever it holds up would wait for the disk anyway."""
        began = time.perf_counter()
        due = [(each.visit.run, each.done) for each in self._due.values() if each.visit.run]
        self._due, self._next = {}, None
        try:
            self._admission.save_together(due)
        except Exception:
            report.exception("A commit failed.")
            for run, _ in due:
                run.halt = LogError("A commit failed.")
        committed.set()
        # On a quick disk, this keeps commits to a fifth of the time. A lone subject never waits.
        self._not_before = began + min(5 * (time.perf_counter() - began), _LONGEST_WAIT_SECONDS)
        halts = [run.halt for run, _ in due if run.halt and not isinstance(run.halt, Withdrawn)]
        if halts and str(halts[0]) != self._failure:
            report.error("Runs are halted, with their clocks stopped. %s", halts[0])
        self._failure = str(halts[0]) if halts else ""
