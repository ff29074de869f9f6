import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "esbi",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("esbi")


@pytest.fixture(scope="session")
def shared():
    """The folder of real books and corpora beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real books and corpora in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_user_data(tmp_path_factory):
    """Keep the station's id and the recent studies out of the user's real folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ESBI_DATA_DIR", str(tmp_path_factory.mktemp("user-data")))
        yield


@pytest.fixture(scope="session")
def esbi():
    """Run the real command. `fails=True` expects a refusal, with no traceback."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-m", "esbi", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode != 0) == fails, result.stderr
        return result

    return run


@pytest.fixture
def tiny(tmp_path):
    """A built study of five pages; `tests.tiny.tiny_study` makes others."""
    from tests.tiny import tiny_study

    return tiny_study(tmp_path / "tiny")


@pytest.fixture(scope="session")
def tag():
    from tests.tagged import tagged_book

    return tagged_book


@pytest.fixture(scope="session")
def qapp():
    from esbi.gui.theme import application

    return application()


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    """The sample study, built once. Copy it before changing it, or use `sample`."""
    from esbi.core.files import resource
    from esbi.study.folder import Study

    folder = shutil.copytree(resource("sample"), tmp_path_factory.mktemp("sample") / "study")
    subprocess.run([sys.executable, "-m", "esbi", "build", folder], check=True, capture_output=True)
    return Study.open(folder)


@pytest.fixture
def sample(built_sample, tmp_path):
    """A copy of the built sample, moved to a path with spaces and accents."""
    return type(built_sample).open(shutil.copytree(built_sample.folder, tmp_path / "Étude № 1 #%"))
