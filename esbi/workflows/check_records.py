"""What `esbi check` says about a study's logs, records and versions."""

from collections.abc import Iterator

from esbi.core.events import Mode, Version
from esbi.log.station import station_log
from esbi.run.roster import read_roster
from esbi.study.folder import Study


def about_records(study: Study, version: Version) -> Iterator[tuple[bool, str]]:
    """Each message, after whether it blocks a run. `version` is what a new run would meet."""
    roster = read_roster(study)
    for failure in roster.failures:
        yield failure.file == station_log(study.logs_folder), str(failure)
    real = [entry for entry in roster.runs if entry.mode is Mode.REAL and not entry.exclusion]
    if real and version.id not in {entry.stored.record.version for entry in real}:
        problem = "The terms, questions or protocol have changed since the real runs so far."
        yield False, f"{problem} New runs will be analysed apart from those."
    for subject in sorted({entry.stored.record.subject for entry in real if entry.shares_id}):
        yield False, f"Two people have the id “{subject}”. If they are one, link the runs."
    for entry in roster.runs:
        if entry.stored.diverges:
            subject = entry.stored.record.subject
            yield False, f"Copies of the run of “{subject}” differ; the longest counts."
