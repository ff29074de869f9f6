import sys

import pytest

from esbi.core.errors import SetupError
from esbi.gui import display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Qt brings its own elsewhere")


@pytest.fixture
def commands(monkeypatch):
    """A Debian that lacks one library, and the commands that were run on it."""
    ran = []

    def run(command, **_):
        ran.append(" ".join(command))
        return display.subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(display, "_loads", lambda library: "cursor" not in library)
    monkeypatch.setattr(display.shutil, "which", lambda name: name)
    monkeypatch.setattr(display.subprocess, "run", run)
    return ran


def test_a_user_is_given_the_command(commands, monkeypatch):
    monkeypatch.setattr(display.os, "geteuid", lambda: 1000)
    with pytest.raises(SetupError, match=r"sudo apt-get install libxcb-cursor0$"):
        display.install_system_libraries()
    assert commands == []


def test_root_has_it_installed(commands, monkeypatch):
    monkeypatch.setattr(display.os, "geteuid", lambda: 0)
    display.install_system_libraries()
    assert "install -y libxcb-cursor0" in commands[-1]
