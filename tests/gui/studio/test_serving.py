import socket

import pytest
from PySide6.QtWidgets import QLineEdit

from esbi.study.folder import Study
from esbi.study.visitors import VisitorFiles
from experiments.real_browser import ScriptedPage


def test_a_study_is_served_watched_and_closed_from_the_studio(user, sample):
    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", 8750)) == 0:
            pytest.skip("another server has ESBI's port")
    user.window.open_study(sample.folder)
    user.press("Run")
    user.tab("In a browser")
    user.will_reply("Save", **{"Stopped early": "STOP1"})
    user.press("Recruiting…")
    assert Study.open(sample.folder).settings.web.endings.stopped == "STOP1"
    user.press("Serve in a browser")
    link = user.find("The subjects' link", QLineEdit)
    user.wait(link.text)
    page = ScriptedPage(link.text()).exchange()
    page.add("press", text="agree")
    page.exchange()
    user.wait(lambda: user.rows("Subjects in a browser"))
    assert user.rows("Subjects in a browser")[0][1] == "instructions"
    user.press("Closed to newcomers")
    user.will_reply("End")
    user.press("End…")
    user.wait(lambda: not user.rows("Subjects in a browser"))
    assert page.exchange().view["card"]["notes"][-1]["text"] == "STOP1"
    assert ScriptedPage(link.text()).exchange().view["screen"] == "closed"
    user.press("Stop serving")
    assert VisitorFiles(sample).whereabouts() is None
