"""The sample study, copied to where it can be built and run."""

from pathlib import Path

from esbi.books.fingerprint import is_current
from esbi.core.events import Mode
from esbi.core.files import resource, user_data_folder, write_bytes
from esbi.core.progress import Progress, silent
from esbi.study.folder import SETTINGS_FILE, Study
from esbi.workflows.build import build_study


def sample_study(progress: Progress = silent) -> Study:
    """Built and ready. What the user changed or ran in it before is kept."""
    folder = user_data_folder() / "sample-study"
    if not (folder / SETTINGS_FILE).exists():
        for file in sorted(resource("sample").iterdir(), key=lambda f: f.name == SETTINGS_FILE):
            write_bytes(folder / file.name, file.read_bytes())
    study = Study.open(folder)
    if not is_current(study):
        build_study(study, progress)
    return study


def simulated_report(study: Study, progress: Progress = silent) -> Path:
    """Report on simulated subjects who prefer the human index, adding them the first time."""
    from esbi.analysis.report import write_report
    from esbi.analysis.selection import Filters
    from esbi.run.roster import read_roster
    from esbi.workflows.simulate import simulate

    if not any(entry.mode is Mode.SIMULATED for entry in read_roster(study).runs):
        simulate(study, prefer=["HUM=4"], progress=progress)
    report = study.folder / "report.html"
    write_report(study, report, Filters(include=["simulated"]), progress)
    return report
