import shutil

import pytest

from esbi.study.decisions import Verdict, decide
from esbi.study.folder import Study
from esbi.study.visitors import Visitor, VisitorFiles
from esbi.workflows.simulate import simulate
from tests.publishing.studies import take_part, three_interfaces


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """Twelve subjects who count, and one whom the experimenter excluded. Do not change it."""
    folder = tmp_path_factory.mktemp("finished") / "Quist's study"
    study = three_interfaces(folder, outcome="seconds_to_correct", compare=["=text", "NA"])
    runs = [take_part(study, number) for number in range(1, 14)]
    decide(study, runs[0], Verdict.NOTE, "Zelda had a cold.")
    decide(study, runs[-1], Verdict.EXCLUDE, "Zelda's brother helped.")
    VisitorFiles(study).keep(Visitor(runs[1], "5f3PROLIFIC77", "digest"))
    return study


@pytest.fixture(scope="session")
def preferring(built_sample, tmp_path_factory):
    study = Study.open(shutil.copytree(built_sample.folder, tmp_path_factory.mktemp("p") / "study"))
    simulate(study, 10, prefer=["HUM=10"], sd=0.5, term_sd=0.5)
    return study
