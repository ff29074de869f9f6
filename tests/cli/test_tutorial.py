"""The manual's commands and links, as a student would follow them."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import typer

from esbi.cli.main import app
from esbi.study.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += sorted(ROOT.glob("experiments/**/README.md"))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def test_the_tutorial_prints_what_it_says(esbi, tmp_path, monkeypatch):
    for folder in ("docs/tutorial", "resources/sample"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    for step in "".join(blocks(ROOT / "docs/tutorial.md", "console")).split("$ esbi ")[1:]:
        command, *expected = step.splitlines()
        done = esbi(*shlex.split(command))
        assert set(expected) <= set((done.stdout + done.stderr).splitlines())
    assert "Hive: observation\tobservation hive" in esbi("review", "bees").stdout
    report = Path("report.html").read_text("utf-8")
    assert 3 < float(re.search(r"HUM was preferred to HS: odds ([\d.]+)", report)[1]) < 5
    assert "No clear preference between HS and TT" in report
    assert Path("tables/clicks.csv").is_file()


def commands():
    for page in PAGES:
        for line in "".join(blocks(page, "(?:sh|console)")).splitlines():
            if line.removeprefix("$ ").startswith("esbi "):
                yield shlex.split(line.removeprefix("$ "), comments=True)[1:]


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_every_command_shown_has_those_options(words):
    command, rest = typer.main.get_command(app), list(words)
    while hasattr(command, "commands"):
        command = command.commands[rest.pop(0)]
    assert command.make_context("esbi", rest).args == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "toml")], ids=lambda page: page.name
)
def test_every_setting_shown_is_valid(page):
    for block in blocks(page, "toml"):
        settings = tomllib.loads(block)
        settings["book"] = {"file": "book.pdf"} | settings.get("book", {})
        Settings.model_validate(settings)


def test_every_link_leads_somewhere():
    for page in PAGES:
        for name, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if part:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert part in anchors, (page.name, name, part)
