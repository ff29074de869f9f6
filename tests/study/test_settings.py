import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import StudyError
from esbi.core.protocol import Condition, Item, Protocol
from esbi.study.folder import Study

BOOK = '# Mine\n[book]\nfile = "b.txt"  # the book\n'


def opened(folder, text):
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return Study.open(folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOOK + "[protocol]\n\nminuts = 5", "line 6: “protocol.minuts” is not a.*“minutes”"),
        (BOOK + "[protocol]\nminutes = -5", "line 5: .*greater than 0"),
        (BOOK + '[protocol]\nconsent = """\na\nb"""\nseed = "x"', "line 8: “protocol.seed”"),
        (BOOK + "\n[protocl]\nseed = 1", "line 5: .*“protocol”"),
        (BOOK + '[terms]\nsources = [\n"HS",\n3]', "line 7"),
        (BOOK + '[terms]\nsources = ["YAKE"]', "line 4: .*“YAKE”"),
        (BOOK + '[terms.lists]\nhum = "a.txt"', "line 4: .*another name"),
        (BOOK + '[[protocol.conditions]]\nname = "a"\nsources = ["X"]', "line 6: .*“X”"),
        (BOOK + '[[protocol.before]]\nid = "a"', "line 4: “protocol.before.text” is missing"),
        (BOOK + "[book]", "line 4: .*further up already"),
        (BOOK + "title = “Mine”", "line 4: .*straight quotes"),
        (BOOK + "index\xa0= 1", "line 4: .*no-break space"),
        ('title = ""', "“book” is missing"),
        ("a = " + "[" * 5000, "nested too deeply|study.toml"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(StudyError, match=message):
        opened(tmp_path, text)


def test_names_may_be_in_any_case(tmp_path):
    settings = opened(
        tmp_path, BOOK + '[terms]\nsources=["hs"]\n[protocol]\norder="Latin"'
    ).settings
    assert (settings.terms.sources, settings.protocol.order) == (["HS"], "latin")


def test_a_missing_file_is_named_with_its_line(tmp_path):
    with pytest.raises(StudyError, match=r"line 3: .*b\.txt"):
        opened(tmp_path, BOOK).require_build_inputs()


TEXT = st.text(st.sampled_from("ab\"'\\\n\r\t#é =\x07"), min_size=1)
PROTOCOLS = st.builds(
    Protocol,
    minutes=st.sampled_from([60, 0.5]),
    consent=TEXT,
    before=st.lists(st.builds(Item, id=TEXT, text=TEXT), max_size=3, unique_by=lambda i: i.id),
    conditions=st.lists(
        st.builds(Condition, name=TEXT, sources=st.just(["HS"]), minutes=st.none() | st.just(5)),
        max_size=2,
        unique_by=lambda condition: condition.name,
    ),
)


@given(st.lists(PROTOCOLS, min_size=2, max_size=3))
def test_saved_settings_come_back_and_comments_stay(tmp_path, protocols):
    study = opened(tmp_path, BOOK + "[protocol]\n# An hour\nminutes = 60\n[analysis]\n")
    for protocol in protocols:
        study = study.saved_with(study.settings.model_copy(update={"protocol": protocol}))
        assert Study.open(tmp_path).settings == study.settings
    text = study.settings_file.read_text("utf-8")
    assert text.startswith(BOOK)
    assert "# An hour\nminutes" in text


def test_settings_that_could_not_be_read_again_are_not_saved(tiny):
    before = tiny.settings_file.read_bytes()
    with pytest.raises(StudyError, match="limit of 2 MB"):
        tiny.saved_with(tiny.settings.model_copy(update={"title": "a" * 2_000_000}))
    assert tiny.settings_file.read_bytes() == before
