import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbi.coding import boosted, topics
from esbi.coding.model import Coder
from esbi.coding.scheme import with_ancestors
from esbi.coding.scoring import score
from esbi.core.errors import DataError
from esbi.vocabulary import Concept, Vocabulary

METHODS = ["default", "flat", "hierarchical"]
CUES = {"A1.1": "hooting", "A2": "gills", "P1": "timber", "P2": "kelp"}


def corpus(count, seed):
    """Each code has one telling word, among many that tell nothing. "No" cancels it."""
    chance = random.Random(seed)
    texts, codes = [], []
    for _ in range(count):
        *its, absent = chance.sample(sorted(CUES), chance.randint(1, 3))
        words = [f"w{chance.randrange(300)}" for _ in range(20)] + [CUES[code] for code in its]
        words += [f"no {CUES[absent]}"] * (chance.random() < 0.5)
        texts.append(". ".join(chance.sample(words, len(words))))
        codes.append(its)
    return texts, codes


def f_on_new_texts(coder, vocabulary):
    texts, codes = corpus(100, seed=99)
    gold = {at: with_ancestors(its, vocabulary) for at, its in enumerate(codes)}
    return score(gold, dict(enumerate(coder.predict(texts))), list(gold)).f


@pytest.fixture(scope="module")
def coders(vocabulary):
    return {method: Coder.train(*corpus(200, 0), vocabulary, method) for method in METHODS}


def test_the_default_beats_the_baselines_and_knows_how_good_it_is(coders, vocabulary):
    f = {method: f_on_new_texts(coder, vocabulary) for method, coder in coders.items()}
    assert f["default"] > max(f["flat"], f["hierarchical"]) > 0.5
    texts = ["w1. w2. kelp. w4.", "w1. w2. no kelp. w4."]
    assert coders["default"].predict(texts) == [["P", "P2"], []]
    assert coders["default"].expected_f == pytest.approx(f["default"], abs=0.05)


def test_a_large_set_is_learned_in_parts(monkeypatch, vocabulary):
    monkeypatch.setattr(boosted, "_TEXTS_AT_ONCE", 70)
    monkeypatch.setattr(boosted, "_ENOUGH_HELD_OUT", 100)
    monkeypatch.setattr(topics, "_DOCUMENTS_AT_ONCE", 80)
    assert f_on_new_texts(Coder.train(*corpus(200, 0), vocabulary), vocabulary) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_is_plain_arrays_and_predicts_the_same(coders, method, tmp_path):
    coders[method].save(tmp_path / "model")
    with np.load(tmp_path / "model", allow_pickle=False) as arrays:
        assert not any(arrays[name].dtype.hasobject for name in arrays)
    texts, _ = corpus(30, seed=5)
    assert Coder.load(tmp_path / "model").predict(texts) == coders[method].predict(texts)


def test_other_files_are_not_taken_for_models(coders, tmp_path):
    path = tmp_path / "model.npz"
    coders["default"].save(path)
    whole = path.read_bytes()
    np.savez(path, weights=[1])
    flipped = whole[:3000] + bytes(byte ^ 255 for byte in whole[3000:3500]) + whole[3500:]
    for data in (b"", pickle.dumps({}), whole[:-100], flipped, path.read_bytes()):
        path.write_bytes(data)
        with pytest.raises(DataError, match="not a coding model, or it is damaged"):
            Coder.load(path)


def test_the_hierarchical_baseline_predicts_a_code_only_under_its_parent(vocabulary):
    texts = ["beast wing"] * 3 + ["beast fin"] * 3 + ["leaf"] * 6 + ["stone"] * 6
    codes = [["A1"]] * 3 + [["A2"]] * 3 + [["P1"]] * 6 + [[]] * 6
    coder = Coder.train(texts, codes, vocabulary, "hierarchical")
    # Every plant was a tree, so the classifier of trees, on its own, accepts any text.
    assert coder.predict(["stone", "leaf", "beast fin"]) == [[], ["P", "P1"], ["A", "A2"]]


@pytest.mark.parametrize("method", METHODS)
def test_deeper_codes_teach_the_chosen_levels(vocabulary, method):
    coder = Coder.train(["hoot hoot", "kelp kelp"], [["A1.1"], ["P2"]], vocabulary, method, 2)
    assert coder.predict(["hoot"]) == [["A", "A1"]]


@pytest.mark.parametrize(
    "texts",
    [
        ["The sparrow builds a nest.", "The salmon swims upstream.", "A sparrow sat on its nest."],
        ["Der Sperling baut Nester.", "Der Lachs schwimmt flussaufwärts.", "Ein Sperling im Nest"],
        ["Воробей строит гнездо.", "Лосось плывёт по реке.", "У воробья есть гнездо, он строит."],
        ["麻雀在树上筑巢。", "鲑鱼逆流而上。", "我看见麻雀筑巢"],
    ],
)
def test_one_example_of_each_code_is_enough_in_any_language(vocabulary, texts):
    coder = Coder.train(texts[:2], [["A1"], ["A2"]], vocabulary)
    assert coder.predict([texts[2], "", "zzz"]) == [["A", "A1"], [], []]
    assert coder.expected_f is None


def test_a_code_without_examples_is_found_by_its_names(vocabulary):
    coder = Coder.train(["gills", "timber"], [["A2"], ["P1"]], vocabulary)
    assert coder.predict(["Two hedgehogs met.", "An urchin slept."]) == [["A", "A3"]] * 2


@settings(max_examples=25)
@given(st.data(), st.sampled_from(METHODS), st.sampled_from([None, 1, 2]))
def test_any_small_set_trains_and_predictions_have_their_ancestors(data, method, levels):
    parents = {"a": (), "b": (), "c": ("a",), "d": ("c", "b"), "e": ("d", "a")}
    vocabulary = Vocabulary(Concept(code, parents=above) for code, above in parents.items())
    text = st.text("ab é字.\n", max_size=12)
    case = st.tuples(text, st.sets(st.sampled_from(sorted(parents))))
    cases = [("aa bb", {"e"}), ("bb", set()), *data.draw(st.lists(case, max_size=4))]
    coder = Coder.train(*zip(*cases, strict=True), vocabulary, method, levels)
    predictions = coder.predict(["aa bb", data.draw(text)])
    assert predictions[0] or len(cases) > 2
    assert all(set(codes) == with_ancestors(codes, vocabulary) for codes in predictions)


@pytest.mark.parametrize(
    ("texts", "codes", "message"),
    [(["a", "b"], [[], []], "has a code"), (["a", "…"], [["A"], ["P"]], "two or more")],
)
def test_too_little_to_learn_from_is_refused(vocabulary, texts, codes, message):
    with pytest.raises(DataError, match=message):
        Coder.train(texts, codes, vocabulary)
