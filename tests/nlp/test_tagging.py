import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import BookError, Cancelled, SetupError
from esbi.core.progress import silent
from esbi.nlp import network, tagger, tagging
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tokens import TAGS
from tests.tagged import tagged_book

PROSE = """The well-known U.S. firm, founded in 1887, doesn't sell "cheap" tea (or coffee).
# Why Prices Rise
Dr. Müller's 3.5-kg parcel cost $40--far more than she'd paid; it can't be helped!
Yes"""


def sentences(tagged):
    return [tagged.book.text[start:end] for start, end in tagged.sentences]


def test_the_fast_path_gives_spacys_own_tokens_and_tags(tag):
    lines = PROSE.splitlines()
    words = PROSE.replace("# ", "").split()
    random = np.random.default_rng(0)
    lines += [" ".join(random.choice(words, random.integers(1, 60))) for _ in range(50)]
    book = tag("\n".join(lines)).book
    nlp, fast = tagger.load_pipeline(ensure_pipeline())
    ours, spacys = (way(book, nlp, silent) for way in (tagger.tag_by_types, tagger.tag_by_passages))
    assert fast and len(ours.tags) > 2048 and len(set(ours.tags)) > 20
    for mine, theirs in zip(ours, spacys, strict=True):
        np.testing.assert_array_equal(mine, theirs)


def test_a_hyphenated_compound_is_one_word(tag):
    tagged = tag("A well-known self-assertion - of a kind - is the make-up.")
    tags = dict(zip(tagged.words, (TAGS[t] for t in tagged.tags), strict=True))
    assert [tags[word] for word in ("well-known", "self-assertion", "make-up")] == [
        "JJ",
        "NN",
        "NN",
    ]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Smith met W. F. Book in St. Louis.", "They talked."],
        ['He said "Stop."', '"Why?" she asked.', "(Nobody knew.)", "It ended."],
        ["See Fig. 3 on p. 12, e.g. the top.", "It lacks vitamin C.", "The end."],
        ["2. The second point is short.", "So is this."],
        ["The Tariff.—", "In 1816 it rose."],
        ["There were wars.[12]", "They ended."],
    ],
)
def test_sentences(tag, expected):
    assert sentences(tag(" ".join(expected).replace("— ", "—"))) == expected


def test_an_endless_sentence_is_cut_at_its_commas(tag):
    found = sentences(tag("the cat sat on the mat, " * 100))
    assert max(map(len, found)) < 500 and all(sentence.endswith(",") for sentence in found)


@given(st.text("aB1 .-\"'(—é\n", min_size=1, max_size=40).filter(str.strip))
def test_every_character_is_in_one_word_and_one_sentence(tag, text):
    tagged = tag(text)
    letters = "".join(tagged.book.text.split())
    assert "".join(tagged.words) == letters
    assert "".join("".join(sentences(tagged)).split()) == letters


def test_a_cached_tagging_needs_no_pipeline_and_a_damaged_one_is_redone(tag, tmp_path, monkeypatch):
    book, pipeline = tag(PROSE).book, ensure_pipeline()
    first = tagging.tag_book(book, pipeline, tmp_path)
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:50])
    tagging.tag_book(book, pipeline, tmp_path)
    monkeypatch.delattr(tagging, "run_pipeline")
    np.testing.assert_array_equal(tagging.tag_book(book, pipeline, tmp_path).tags, first.tags)


def test_another_language_is_refused(tag):
    with pytest.raises(BookError, match=r"not English.*book\.pipeline"):
        tag("Der Hund lief durch den Garten, weil er eine Katze auf der Mauer gesehen hatte. " * 6)


def test_tagging_can_be_cancelled(tag):
    def cancel(stage, done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        tagging.tag_book(tag(PROSE).book, ensure_pipeline(), progress=cancel)


def test_any_pipeline_that_gives_parts_of_speech_works(tag, tmp_path):
    import spacy

    nlp = spacy.blank("de")
    nlp.to_disk(tmp_path / "blank")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"IS_TITLE": True}]], {"POS": "NOUN"})
    ruler.add([[{"ORTH": "kleine"}]], {"POS": "ADJ"})
    nlp.to_disk(tmp_path / "rules")
    book = tag("der kleine Hund").book
    tagged = tagging.tag_book(book, ensure_pipeline("rules", tmp_path))
    assert [TAGS[t] for t in tagged.tags] == ["XX", "JJ", "NN"]
    with pytest.raises(SetupError, match="no parts of speech"):
        tagging.tag_book(book, ensure_pipeline("blank", tmp_path))


@pytest.mark.parametrize("fault", ["wrong tags", "changed insides"])
def test_spacy_tags_the_book_if_the_fast_tagger_disagrees_with_it(monkeypatch, fault):
    text = "The old dog barks at every passing cart, and then it sleeps in the warm sun."
    right = tagged_book(text).tags.tolist()
    if fault == "wrong tags":
        monkeypatch.setattr(network.Network, "tag", lambda self, _, types, *rest: types * 0 + 5)
    else:
        monkeypatch.setattr(network, "_layers", lambda model, name: [])
    assert tagged_book(text).tags.tolist() == right
