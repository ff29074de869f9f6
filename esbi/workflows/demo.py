"""The sample study, copied to where it can be built and run."""

from esbi.core.files import resource, user_data_folder, write_bytes
from esbi.core.progress import Progress, silent
from esbi.study.folder import SETTINGS_FILE, Study
from esbi.workflows.build import build_study
from esbi.workflows.inputs import is_current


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
