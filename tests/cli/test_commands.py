import json
import os
import shutil
import sys

import pytest
import typer.main

from esbi.cli.main import app
from esbi.core.files import resource
from esbi.study.builds import load_build

NO_DISPLAY = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="others always have a display")


def commands(group, prefix="esbi"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


COMMANDS = dict(commands(typer.main.get_command(app)))


def headless(**more):
    return {name: value for name, value in os.environ.items() if name not in NO_DISPLAY} | more


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_docs(name, request):
    root = request.config.rootpath
    manual = " ".join(
        page.read_text("utf-8") for page in [root / "README.md", *root.glob("docs/*.md")]
    )
    assert COMMANDS[name].help
    assert [option.name for option in COMMANDS[name].params if not option.help] == []
    assert name in manual


def test_from_a_book_to_a_search(esbi, tmp_path):
    book = shutil.copy(resource("sample", "book.md"), tmp_path)
    (tmp_path / "q.csv").write_text("Question;Answer\nWho lays the eggs?;The queen\n")
    study = tmp_path / "my study"
    esbi("new", study, "--book", book, "--questions", tmp_path / "q.csv")
    assert "has not been built" in esbi("check", study, fails=True).stdout
    assert "already a study" in esbi("new", study, "--book", book, fails=True).stderr
    (tmp_path / "book.md").unlink()
    study = study.rename(tmp_path / "moved")
    esbi("build", study)
    assert "ready to run" in esbi("check", study).stdout
    assert json.loads(esbi("questions", study, "--json").stdout) == [
        {"id": "q1", "question": "Who lays the eggs?", "answer": "The queen"}
    ]
    found = json.loads(esbi("search", study, "WAGGLE dance", "--json").stdout)
    (term,) = [term for term in found if term["term"] == "waggle dance"]
    assert (term["head"], term["sources"]) == ("dance", ["HUM", "HS", "TT"])
    assert esbi("search", study, "aggle danc", "--substring").stdout.startswith("dance\n    ")


def test_the_sample_has_a_figure_and_a_table(built_sample):
    layout = load_build(built_sample).build.book.layout
    assert [picture.file[-4:] for picture in layout.pictures] == [".svg"]
    assert len(layout.grids) == 1


def test_a_mistake_in_the_questions_makes_no_study(esbi, tmp_path):
    (tmp_path / "q.csv").write_text("id,question\n1,Why?\n1,How?\n")
    arguments = ["--book", resource("sample", "book.md"), "--questions", tmp_path / "q.csv"]
    assert "q.csv, line 3" in esbi("new", tmp_path / "s", *arguments, fails=True).stderr
    assert not (tmp_path / "s").exists()


def test_a_run_refuses_a_build_that_is_out_of_date(esbi, sample):
    with sample.path("book.md").open("a") as book:
        book.write("\n")
    assert "esbi build" in esbi("run", sample.folder, fails=True).stderr


@linux_only
def test_with_no_display_a_window_is_refused_in_words(esbi, built_sample):
    assert "no display" in esbi(env=headless(), fails=True).stderr
    assert "no display" in esbi("run", built_sample.folder, env=headless(), fails=True).stderr


@linux_only
def test_with_no_display_the_demo_reports_on_simulated_subjects(esbi, tmp_path):
    result = esbi("demo", env=headless(ESBI_DATA_DIR=str(tmp_path)))
    assert "no display" in result.stderr
    assert "simulated" in (tmp_path / result.stdout.strip()).read_text("utf-8")
