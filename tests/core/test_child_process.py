import multiprocessing
import os
import time

import pytest

from esbi.core.child_process import in_child
from esbi.core.errors import Cancelled, SetupError, StudyError

WORK = "tests.core.test_child_process:work"


def work(how, progress):
    progress("Working", 0.5)
    if how == "mistake":
        raise StudyError("Wrong.", "Mend it.", "file", 3)
    if how == "die":
        os._exit(1)
    if how == "hang":
        time.sleep(600)
    return os.getpid()


def test_the_result_and_the_progress_come_from_another_process():
    reports = []
    assert in_child(WORK, "well", progress=lambda *report: reports.append(report)) != os.getpid()
    assert ("Working", 0.5) in reports


@pytest.mark.parametrize(
    ("how", "kind", "message"),
    [("mistake", StudyError, "file, line 3: Wrong. Mend it."), ("die", SetupError, "suddenly")],
)
def test_failures_arrive_as_messages(how, kind, message):
    with pytest.raises(kind, match=message):
        in_child(WORK, how, progress=lambda stage, done: None)


def test_cancel_stops_work_that_reports_nothing():
    def cancel(stage, done):
        if stage == "Working":
            raise Cancelled

    with pytest.raises(Cancelled):
        in_child(WORK, "hang", progress=cancel)
    assert not multiprocessing.active_children()
