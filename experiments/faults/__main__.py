"""Kill real processes at random moments, and check what they leave. Linux only.

python -m experiments.faults [KILLS_OF_A_RUN [KILLS_OF_EACH_JOB]]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from esbi.core.files import resource
from esbi.study.folder import Study
from esbi.workflows.build import build_study
from experiments.faults.jobs import JOBS, kill_job
from experiments.faults.runs import kill_runs


def main(run_kills: int = 200, job_kills: int = 25) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        study = Study.open(shutil.copytree(resource("sample"), Path(scratch, "sample")))
        build_study(study)
        for name in JOBS:
            old, new = kill_job(name, study, Path(scratch, name), job_kills)
            print(f"{name}: {job_kills} kills left the old state {old} times and the new {new}")
        paints, cut = kill_runs(study, run_kills)
        print(f"run: {run_kills} kills, {cut} inside a commit; {paints:,} states shown, all logged")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
