import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks and sends SIGKILL")


def test_a_killed_run_has_logged_all_that_it_showed_and_resumes(sample):
    from experiments.faults.runs import kill_runs

    paints, _ = kill_runs(sample, kills=8)
    assert paints > 0


@pytest.mark.parametrize("job", ["build", "import", "save settings", "save questions", "export"])
def test_a_killed_job_leaves_the_old_state_or_the_new(built_sample, tmp_path, job):
    from experiments.faults.jobs import kill_job

    assert sum(kill_job(job, built_sample, tmp_path, kills=2)) == 2
