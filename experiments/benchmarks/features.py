"""Each feature through the command line, Python and the studio, in seconds.

python -m experiments.benchmarks.features BUILT_STUDY [SUBJECTS]

A command is timed from process start to exit, a Python call after its imports, and the studio from
the button to the result. The study is copied first.
"""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from esbi import api
from esbi.analysis.selection import Filters
from esbi.cli.main import NEW_OBJECTS_PER_COLLECTION
from esbi.gui.studio.plan_tab import PlanTab
from esbi.gui.studio.results import page as results
from esbi.gui.studio.tasks import Task, TaskBar
from esbi.gui.studio.window import StudioWindow
from esbi.gui.theme import application
from esbi.study.folder import Study
from esbi.workflows.check import check_study
from esbi.workflows.evaluate import evaluate_study
from esbi.workflows.grades import Grading
from esbi.workflows.import_runs import import_logs
from esbi.workflows.pack import pack_study
from esbi.workflows.power import power
from esbi.workflows.review import export_review
from experiments.real_browser import Server
from experiments.real_window import virtual_display

Timer = Callable[[str, Callable[[], object]], None]


def _command_line(timed: Timer, study: Study, scratch: Path, subjects: int) -> None:
    def run(feature: str, command: str, *options: object, on: Path = study.folder) -> None:
        words = [sys.executable, "-m", "esbi", *command.split(), *map(str, (on, *options))]
        timed(feature, lambda: subprocess.run(words, check=True, capture_output=True))

    run("Rebuild", "build")
    run("Check", "check")
    run("List the terms", "terms", "--json")
    run("Search", "search", "ing", "--substring")
    run("Evaluate", "evaluate")
    run("Pack", "pack", "--out", scratch / "station")
    run(f"Simulate {subjects} subjects", "simulate", "--subjects", subjects, "--prefer=HUM=4")
    run("Import their log", "import", study.logs_folder, on=scratch / "station")
    run("Report", "report", "--include=simulated", "--out", scratch / "report.html")
    run("Export", "export", "--include=simulated", "--out", scratch / "tables")
    sheet = "--include=simulated", "--grader=A", "--out", scratch / "answers.csv"
    run("Collect answers to grade", "grades export", *sheet)
    run("Print the text", "text")
    run("Write the review sheet", "review", "--out", scratch / "review.xlsx")
    run("Write the plan", "plan", "--out", scratch / "plan.html")
    run("Write the paper's folder", "paper", "--include=simulated", "--out", scratch / "paper 1")
    run("Share the data", "share", "--include=simulated", "--out", scratch / "data 1")
    run("Work out the power", "power", "--prefer=HUM=2")
    run("Export as XLSX", "export", "--include=simulated", "--format=xlsx", "--out", scratch / "x")
    timed("Start the server", lambda: Server(study.folder, "--pilot").kill())


def _python(timed: Timer, study: Study, scratch: Path) -> None:
    warnings.simplefilter("ignore", api.StudyWarning)
    timed("Rebuild", lambda: api.build(study))
    timed("Check", lambda: check_study(study))
    timed("List the terms", lambda: api.terms(study))
    timed("Search", lambda: api.search(study, "ing", substring=True))
    timed("Evaluate", lambda: evaluate_study(study))
    timed("Pack", lambda: pack_study(study, scratch / "second"))
    timed(
        "Import their log", lambda: import_logs(Study.open(scratch / "second"), [study.logs_folder])
    )
    timed("Report", lambda: api.report(study, scratch / "report.html", include="simulated"))
    timed("Export", lambda: api.export(study, scratch / "tables", include="simulated"))
    timed("Collect answers to grade", lambda: Grading(study, "A", Filters(["simulated"])))
    timed("Write the review sheet", lambda: export_review(study, scratch / "review 2.xlsx"))
    timed("Write the plan", lambda: api.plan(study, scratch / "plan.html"))
    timed(
        "Write the paper's folder",
        lambda: api.paper(study, scratch / "paper 2", include="simulated"),
    )
    timed("Share the data", lambda: api.share(study, scratch / "data 2", include="simulated"))
    timed("Work out the power", lambda: power(study, ["HUM=2"]))
    timed("Export as XLSX", lambda: api.export(study, scratch / "x", "xlsx", include="simulated"))


def _studio(timed: Timer, study: Study, scratch: Path) -> None:
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    window = StudioWindow()
    window.show()

    def settle(action: Callable[[], object]) -> None:
        action()
        loop, poll = QEventLoop(), QTimer(interval=20)
        poll.timeout.connect(lambda: any(t.busy for t in window.findChildren(Task)) or loop.quit())
        poll.start()
        loop.exec()
        assert not any(problems := [bar.problem.text() for bar in window.findChildren(TaskBar)]), (
            problems
        )

    def press(text: str, within: type[QWidget] = results.ResultsPage) -> Callable[[], None]:
        buttons = window.findChild(within).findChildren(QPushButton)
        (button,) = [each for each in buttons if each.text() == text]
        return lambda: settle(button.click)

    timed("Open the study, with its terms", lambda: settle(lambda: window.open_study(study.folder)))
    timed("Rebuild", lambda: settle(window.study_view.open_study.build))
    settle(lambda: window.study_view.go_to("Results"))
    page = window.findChild(results.ResultsPage)
    settle(page.data.include["simulated"].click)
    page.grader.setText("A")
    with (
        patch.object(QDesktopServices, "openUrl"),
        patch.object(QFileDialog, "getExistingDirectory", return_value=str(scratch / "tables")),
    ):
        timed("Report", press("Open the report"))
        timed("Export", press("Export…"))
        page.format.setCurrentIndex([*results._FORMATS.values()].index("xlsx"))
        timed("Export as XLSX", press("Export…"))
        timed("Write the paper's folder", press("Write the folder…"))
        with patch.object(results.ShareDialog, "answer", return_value=results.SHARE):
            timed("Share the data", press("Share the data…"))
        timed("Write the plan", press("Open the plan", PlanTab))
    dialog = results.PowerDialog(page, study)
    timed("Work out the power", lambda: settle(dialog.go.click))
    timed("Collect answers to grade", press("Grade"))
    timed("Open a replay", press("Replay"))
    page.opened.close()
    window.close()


def main(folder: str, subjects: str = "25") -> None:
    times: dict[str, dict[str, str]] = defaultdict(dict)

    def through(interface: str) -> Timer:
        def timed(feature: str, action: Callable[[], object]) -> None:
            start = time.perf_counter()
            action()
            times[feature][interface] = f"{time.perf_counter() - start:.2f}"

        return timed

    with tempfile.TemporaryDirectory() as name, virtual_display() as environment:
        scratch = Path(name)
        os.environ.update(environment, ESBI_DATA_DIR=name)
        ignored = shutil.ignore_patterns("logs", "records")
        study = Study.open(shutil.copytree(folder, scratch / "study", ignore=ignored))
        _command_line(through("Command"), study, scratch, int(subjects))
        _python(through("Python"), study, scratch)
        qt = application()
        _studio(through("Studio"), study, scratch)
        qt.shutdown()
    print("| Seconds | Command | Python | Studio |\n|---|--:|--:|--:|")
    for feature, found in times.items():
        print(f"| {feature} |", *(f"{found.get(i, '')} |" for i in ("Command", "Python", "Studio")))


if __name__ == "__main__":
    # As under `esbi`, a spawned build must not first load this module's heavy imports.
    __spec__ = None
    del __file__
    main(*sys.argv[1:])
