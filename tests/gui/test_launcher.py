import shutil
import subprocess
import sys
import time

import pytest

from esbi.core.errors import SetupError
from esbi.gui import launcher


@pytest.fixture
def program(tmp_path, monkeypatch):
    """A stand-in for the studio, in a folder whose name a shell would misread."""
    name = "100% of $HOME's `tools`" + '"\\' * (sys.platform != "win32")
    (folder := tmp_path / name).mkdir()
    (tmp_path / "Desktop").mkdir()
    path = folder / ("esbi-studio" + ".exe" * (sys.platform == "win32"))
    path.write_text(f"#!/bin/sh\ntouch '{tmp_path}/started'\n")
    path.chmod(0o755)
    monkeypatch.setattr(launcher.sysconfig, "get_path", lambda _: str(folder))
    monkeypatch.setattr(launcher, "user_desktop_path", lambda: tmp_path / "Desktop")
    monkeypatch.setattr(launcher, "user_data_path", lambda name: tmp_path / name)
    return path


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="needs GLib's gio")
def test_a_linux_desktop_starts_the_studio(program, tmp_path):
    menu, desktop = launcher.add_launchers()
    assert menu.read_text() == desktop.read_text()
    subprocess.run(["gio", "launch", desktop], check=True)
    deadline = time.monotonic() + 30
    while not (tmp_path / "started").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_elsewhere_it_is_a_link_that_can_be_made_again(program, monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setattr(sys, "platform", "darwin")
    [link] = launcher.add_launchers()
    assert launcher.add_launchers() == [link]
    assert program.samefile(launcher.QFile.symLinkTarget(str(link)))


@pytest.mark.skipif(sys.platform == "win32", reason="a shortcut has an ending of its own")
def test_a_folder_of_the_same_name_is_left_alone(program, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    (tmp_path / "Desktop/ESBI").mkdir()
    with pytest.raises(SetupError, match="Move away"):
        launcher.add_launchers()
    assert (tmp_path / "Desktop/ESBI").is_dir()
