"""What an experimenter can do to a run that is open in a browser."""

from esbi.core.errors import StudyError
from esbi.log.reader import StoredRun
from esbi.study.folder import Study
from esbi.study.visitors import Order, VisitorFiles

_LONGEST_EXTRA_SECONDS = 24 * 3600
_RESULTS = {
    "end": "The run of {} will be ended, and its place given out again",
    "release": "The next browser that comes with the platform id of {} will get the run",
    "extra_time": "{} will get the extra time",
}


def give_order(study: Study, run: StoredRun, order: Order, seconds: float = 0) -> str:
    """Returns what will happen, in words."""
    files, subject = VisitorFiles(study), run.record.subject
    if (visitor := files.visitors().get(run.record.id)) is None:
        remedy = "In a window, use the experimenter's key. For a server, do this in its folder."
        raise StudyError(f"The run of {subject} was not served from this folder.", remedy)
    if order == "release" and not visitor.platform_id:
        problem = f"{subject} came with no id, so another browser could not ask for the run."
        raise StudyError(problem, "End the run, and let them begin again.")
    if order != "release" and run.finished:
        raise StudyError(f"The run of {subject} is over.")
    if order == "extra_time" and not 0 < seconds <= _LONGEST_EXTRA_SECONDS:
        raise StudyError("Extra time must be more than nothing, and at most a day.")
    files.give_order(run.record.id, order, seconds)
    when = "once the server is started again" if files.whereabouts() is None else "in a moment"
    return f"{_RESULTS[order].format(subject)} {when}."
