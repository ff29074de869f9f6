"""Runs on make-believe stations, for the tests of packing, importing and withdrawing."""

from contextlib import closing
from unittest.mock import patch

from esbi.books.fingerprint import book_digest, inputs_digest
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.roster import read_roster
from esbi.study.builds import load_build


def at_station(name):
    return patch("esbi.log.station.platform.node", return_value=name)


def take_part(study, subject, *drafts, station="here", mode=Mode.REAL, resume=False):
    """Type the drafts in the practice question, and leave. Returns the run's id."""
    with at_station(station), closing(Admission(study, mode)) as admission:
        if resume:
            run = admission.resume(admission.earlier_run(subject), ManualClock())
        else:
            run = admission.start(subject, ManualClock())
            run.proceed()
        for draft in drafts:
            run.write(draft)
        return run.state.record.id


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files if path.name != ".lock"}


def holding(folder, text):
    return [path.name for path, data in contents(folder).items() if text.encode() in data]


def subjects(study):
    return sorted(entry.stored.record.subject for entry in read_roster(study).runs)


def up_to_date(study):
    """Mark a tiny study's build as made from its present inputs."""
    digest = inputs_digest(study, book_digest(study))
    (load_build(study).folder / "inputs.txt").write_text(digest)
    return study
