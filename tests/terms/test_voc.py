import json
import shutil

import pytest

from esbi.books.builder import BookBuilder
from esbi.coding.model import Coder
from esbi.core.book import Kind
from esbi.core.errors import StudyError
from esbi.core.files import resource
from esbi.nlp.pipeline import ensure_pipeline
from esbi.nlp.tagging import tag_book
from esbi.study.term_settings import TermSettings
from esbi.terms.building import make_build
from esbi.vocabulary import Concept, Vocabulary, read_vocabulary

PASSAGES = [
    (Kind.PROSE, "A nerve cell is small. Every neuron has an axon. Nerve cells fire often."),
    (Kind.PROSE, "We forget a great deal. The short-term memory holds seven items."),
    (Kind.PROSE, "The night was long. She had a fever, and lay dreaming and snoring."),
    (Kind.HEADING, "THINKING AS A HABIT"),
    (Kind.CODE, "neuron = fever()"),
]
VOCABULARY = """id,label,synonyms,parents
mind,Mental Processes,,
stm,"Memory, Short-Term",,mind
sleep,Sleep,,mind
cell,NERVE CELLS (anatomy),neuron,
fever,"Fever, unspecified",,
star,Quasars,,
valve,Aortic Stenosis,AS,
"""


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    builder = BookBuilder()
    for kind, text in PASSAGES:
        builder.begin(kind)
        builder.add(text)
    pipeline = ensure_pipeline("en_core_web_sm", tmp_path_factory.mktemp("study"))
    return tag_book(builder.finish(), pipeline)


@pytest.fixture
def build(tagged, tmp_path):
    (tmp_path / "v.csv").write_text(VOCABULARY)

    def build(sources=("VOC",), vocabulary="v.csv", model=""):
        settings = TermSettings(sources=sources, voc={"vocabulary": vocabulary, "model": model})
        return make_build(tagged, settings, tmp_path, [])[0]

    return build


def contexts(build):
    return {
        term.text: [build.book.text[slice(*build.sentence_at(p))] for p in term.contexts["VOC"]]
        for term in build.terms
    }


def test_labels_are_worded_like_any_term_and_lead_to_where_they_are_named(build):
    assert contexts(build()) == {
        "nerve cells": [
            "A nerve cell is small.",
            "Every neuron has an axon.",
            "Nerve cells fire often.",
        ],
        "short-term memory": ["The short-term memory holds seven items."],
        "fever": ["She had a fever, and lay dreaming and snoring."],
    }


def test_a_label_merges_with_the_books_phrase_and_leaves_no_trace(build):
    alone, merged = (
        next(term for term in build(sources).terms if term.text.startswith("nerve cell"))
        for sources in (["TT"], ["TT", "VOC"])
    )
    assert merged.sources == ["TT", "VOC"]
    assert (merged.text, merged.head, merged.forms) == (alone.text, alone.head, alone.forms)


def test_a_model_gives_headings_that_the_book_never_names(build, tmp_path):
    vocabulary = read_vocabulary(tmp_path / "v.csv")
    texts, codes = ["Dreaming and snoring.", "Bright sky."], [["sleep"], ["star"]]
    Coder.train(texts, codes, vocabulary).save(tmp_path / "model")
    found = contexts(build(model="model"))
    assert len(found["sleep"]) == 1 and found["sleep"][0] in PASSAGES[2][1]
    assert found["mental processes"] == [*found["short-term memory"], *found["sleep"]]
    assert "quasars" not in found


def test_what_cannot_give_terms_is_refused(build, tmp_path):
    (tmp_path / "paths.txt").write_text("A1;A\n")
    other = Vocabulary([Concept("X")])
    Coder.train(["one", "two"], [["X"], []], other).save(tmp_path / "model")
    for settings, message in [
        ({"vocabulary": ""}, "terms.voc.vocabulary is empty"),
        ({"vocabulary": "paths.txt"}, "no labels"),
        ({"model": "model"}, "the vocabulary lacks: “X”"),
    ]:
        with pytest.raises(StudyError, match=message):
            build(**settings)


def test_a_study_runs_from_build_to_report(esbi, tmp_path):
    study = shutil.copytree(resource("sample"), tmp_path / "study")
    labels = "Queen Bees,queen\nHoney,\nChemical Communication,scent\nThermoregulation,warm\nComb,"
    (study / "v.csv").write_text(f"label,synonyms\n{labels}\n")
    (study / "study.toml").write_text(
        '[book]\nfile = "book.md"\n[terms]\nsources = ["HS", "VOC"]\nvoc.vocabulary = "v.csv"\n'
    )
    esbi("build", study)
    esbi("simulate", study, "--subjects", 6, "--seed", 1)
    esbi("report", study, "--out", tmp_path / "report.json", "--include", "simulated")
    preference = json.loads((tmp_path / "report.json").read_text("utf-8"))["preference"]["VOC:HS"]
    assert preference["low"] < preference["odds"] < preference["high"]
