"""A whole run in a real window, by real key and mouse events, exports exactly what was done."""

import shutil

import pandas as pd
import pytest

from esbi.study.folder import Study
from esbi.study.questions import write_questions
from experiments.real_window import RealWindow, virtual_display

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def test_on_the_sample(sample, esbi, tmp_path):
    take_part(sample, "queen", esbi, tmp_path / "out")


def test_on_woodworth(shared, esbi, tmp_path, request):
    folder = shutil.copytree(request.config.rootpath / "experiments/woodworth", tmp_path / "study")
    shutil.copy(shared / "books/woodworth-psychology/31382-0.txt", folder)
    esbi("build", folder)
    take_part(Study.open(folder), "memory", esbi, tmp_path / "out")


def take_part(study, word, esbi, out):
    questions = study.questions()[:2]
    write_questions(study.questions_file, questions)
    with virtual_display() as display, RealWindow(display, "run", study.folder) as window:
        window.sees("Welcome")
        window.enter("S7")
        window.press("I agree", times=2)
        window.press("Start the practice")
        window.sees("Question")
        window.enter("practice")
        window.keys("ctrl+r", "x", "ctrl+Return")
        window.press("Start")

        first = window.sees("Question")["title"]
        window.enter(word)
        found = window.wait(lambda screen: screen["terms"])["terms"]
        window.click(found[0]["at"])
        window.wait(lambda screen: screen["contexts"])
        window.keys("Down", "Down", "Up", "Return", "Right", "Return", "Right")
        window.press("← Sentences")
        assert window.wait(lambda screen: screen["contexts"])["terms"] == found
        window.keys("ctrl+r")
        window.type("=1+1")
        window.press("Submit answer", times=2)
        window.sees("How hard")
        window.keys("2")
        window.press("Continue")

        second = window.sees("Question")["title"]
        window.press("Parts of words")
        window.keys("ctrl+f")
        window.enter("C++ *")
        window.press("Browse")
        top = window.wait(lambda screen: screen["terms"])
        window.click(top["letters"])
        browsed = window.wait(lambda screen: screen["terms"] != top["terms"])["terms"]
        window.click(browsed[3]["at"])
        window.click(window.wait(lambda screen: screen["contexts"])["contexts"][0]["at"])
        window.press("Give up", times=2)
        window.wait(lambda screen: "Yes, give up" in screen["buttons"])
        window.keys("space")
        window.sees("How hard")
        window.keys("5", "Return")
        window.sees("Thank you")

    esbi("export", study.folder, "--out", out)
    tables = {path.stem: pd.read_csv(path, keep_default_na=False) for path in out.glob("*.csv")}

    def rows(table, *columns):
        return list(tables[table][list(columns)].itertuples(index=False, name=None))

    ids = {f"Question: {question.question}": question.id for question in questions}
    first, second = ids[first], ids[second]
    assert rows("answers", "subject", "question", "answer", "outcome", "rating") == [
        ("S7", first, "'=1+1", "answered", 2),
        ("S7", second, "", "gave_up", 5),
    ]
    assert rows("searches", "question", "browse", "text") == [
        (first, False, word),
        (second, False, "C++ *"),
        (second, True, ""),
    ]
    assert rows("clicks", "question", "text") == [
        (first, found[0]["text"]),
        (first, found[1]["text"]),
        (second, browsed[3]["text"]),
    ]
    on_screen = [row["text"] for row in found + top["terms"] + browsed]
    assert [text for (text,) in rows("exposures", "text")] == on_screen
    done = [kind for kind, question in rows("events", "kind", "question") if question]
    assert " ".join(kind for kind in done if kind != "heartbeat") == (
        "stage search rows_shown click contexts_shown click contexts_shown context page back"
        " contexts_shown draft draft draft draft answer stage rating stage search browse"
        " rows_shown jump rows_shown click contexts_shown context answer stage rating"
    )
