from esbi.study.folder import Study
from esbi.workflows.new import new_study
from tests.books.helpers import PROSE
from tests.books.test_mending import misread_study, problems


def test_a_finding_is_accepted_and_then_mended(user, tmp_path):
    study = misread_study(tmp_path)
    user.open(study)
    user.go("Book")
    user.tab("Sources and settings")
    assert "looks like an index" in user.text()
    user.press("Accept this as it is")
    assert user.open_study.save()
    assert problems(Study.open(study.folder)) == []
    user.settle()
    user.type("The index starts at", "Hakemisto")
    user.open_study.build()
    user.wait(lambda: "looks like an index" not in user.text())
    user.settle()
    assert user.open_study.overview.account.entries == 15


def test_the_files_are_put_in_order(user, tmp_path):
    (tmp_path / "book").mkdir()
    for name in "abc":
        (tmp_path / "book" / f"{name}.txt").write_text(PROSE)
    user.open(new_study(tmp_path / "study", tmp_path / "book"))
    user.go("Book")
    user.tab("Sources and settings")
    user.will_reply("Use this order")
    user.press("Order the files…")
    user.wait(lambda: user.open_study.editor.settings["book"]["order"])
    assert user.open_study.editor.settings["book"]["order"] == ["a.txt", "b.txt", "c.txt"]
