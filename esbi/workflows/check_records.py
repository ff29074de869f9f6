"""What `esbi check` says about a study's logs, records and versions."""

from collections.abc import Iterator

from esbi.analysis.keys import PastKeys
from esbi.analysis.versions import Met, Versions
from esbi.core.events import Mode, Version
from esbi.log.station import own_logs
from esbi.run.roster import RosterEntry, read_roster
from esbi.study.builds import load_build
from esbi.study.changes import read_changes
from esbi.study.folder import Study


def about_records(study: Study, version: Version) -> Iterator[tuple[bool, str]]:
    """Each message, after whether it blocks a run. `version` is what a new run would meet."""
    roster = read_roster(study)
    for failure in roster.failures:
        yield failure.file in own_logs(study.logs_folder), str(failure)
    real = [entry for entry in roster.runs if entry.mode is Mode.REAL and not entry.exclusion]
    notices = [*roster.notices, *PastKeys(study, real).notices(), *_about(version, study, real)]
    yield from ((False, notice) for notice in notices)
    for subject in sorted({entry.stored.record.subject for entry in real if entry.shares_id}):
        yield False, f"Two people have the id “{subject}”. If they are one, link the runs."
    for entry in roster.runs:
        if entry.stored.diverges:
            subject = entry.stored.record.subject
            yield False, f"The copies of the run of “{subject}” differ. The longest one is used."


def _about(version: Version, study: Study, runs: list[RosterEntry]) -> Iterator[str]:
    ids = dict.fromkeys(entry.stored.record.version for entry in runs)
    if not runs or version.id in ids:
        return
    versions = Versions(runs, {id: number for number, id in enumerate(ids, 1)}, read_changes(study))
    family = versions.add(new := Met(len(ids) + 1, version.id, version), load_build(study).build)
    problem = "The terms, questions or protocol have changed since the real runs so far."
    if len(family.members) == 1:
        yield f"{problem} New runs will be analysed separately, as they have {family.apart}."
    elif changes := versions.differences(family)[new.number]:
        yield " ".join([f"{problem} New runs will be analysed together with those.", *changes])
