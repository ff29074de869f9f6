import subprocess
import sys
from math import log
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import DataError
from esbi.coverage import covered_spans, missing_words, term_coverage
from esbi.coverage.concepts import Taxonomy, concepts_of_types
from esbi.coverage.scores import Scorer
from esbi.vocabulary import Concept, Vocabulary

MEDICINE = Vocabulary(
    [
        Concept("htn", "hypertension", ("high blood pressure",), types=("Disease",)),
        Concept("gout", "gout", types=("Disease",)),
        Concept("ab", "antibiotic", types=("Antibiotic",)),
        Concept("pen", "penicillin", parents=("ab",), types=("Antibiotic",)),
    ]
)


def score(reference, text):
    scorer = Scorer(MEDICINE)
    return scorer.score(scorer.analyse(reference), scorer.analyse(text))


def test_term_coverage_counts_distinct_stems_without_stop_words():
    reference, text = "The nerves connect nerve Cells to muscles.", "A connected NERVE!"
    assert term_coverage(reference, text) == 2 / 4
    assert missing_words(reference, text) == ["Cells", "muscles"]
    assert term_coverage(reference, "") == 0
    assert term_coverage("It is.", "It is.") is None
    assert term_coverage("first in, first out", "last in, first out") == 1


def test_spans_refer_to_the_texts_as_given():
    reference, text = "ﬁne cafe\u0301s of Paris", "Straße of the Café, fine"
    spans = covered_spans(reference, text)
    assert [reference[start:end] for start, end in spans.reference] == ["ﬁne", "cafe\u0301s"]
    assert [text[start:end] for start, end in spans.text] == ["Café", "fine"]


@given(st.text("abé .'\n"), st.text("abé .'\n"))
def test_the_highlighted_words_are_the_covered_ones(reference, text):
    highlighted = " ".join(text[start:end] for start, end in covered_spans(reference, text).text)
    assert term_coverage(reference, highlighted) == term_coverage(reference, text)


def test_a_study_imports_nothing_heavy():
    code = "import sys, esbi.coverage; print({'numpy', 'scipy', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_each_score_adds_a_kind_of_match():
    scores = score("Treat hypertension and gout promptly", "Treating high blood pressure")
    assert scores["term"] == 1 / 4
    assert scores["term_concept"] == 2 / 4
    assert scores["term_concept_type"] == 3 / 4
    assert scores["concept"] == 1 / 2
    assert score("high blood pressure", "hypertension")["term_concept"] == 1


def test_only_unmatched_concepts_lend_their_similarity():
    assert score("antibiotics", "penicillin")["concept"] == pytest.approx(1 / (1 + log(2)))
    assert score("antibiotics like penicillin", "penicillin")["concept"] == 1 / 2
    assert score("rest", "penicillin")["concept"] is None


IDS = st.sampled_from("abcdefg")


@given(st.sets(st.tuples(IDS, IDS)), st.sets(IDS, min_size=1), st.sets(IDS))
def test_concept_coverage_equals_jiang_conrath_pair_by_pair(links, reference, text):
    vocabulary = Vocabulary(
        Concept(id, parents=tuple(a for a, b in links if a < b == id)) for id in "abcdefg"
    )
    lineage = {id: {id, *vocabulary.ancestors(id)} for id in vocabulary}
    content = {id: -log(fmean(id in above for above in lineage.values())) for id in vocabulary}

    def similarity(a, b):
        common = [content[id] for id in lineage[a] & lineage[b]]
        value = 1 / (1 + content[a] + content[b] - 2 * max(common)) if common else 0
        assert 0 <= value < 1
        return value

    expected = fmean(
        1 if a in text else max((similarity(a, b) for b in text - reference), default=0)
        for a in reference
    )
    actual = Taxonomy(vocabulary).coverage({(id,) for id in reference}, {(id,) for id in text})
    assert actual == pytest.approx(expected)


def test_choosing_types():
    assert concepts_of_types(MEDICINE, ["disease"]) == {"htn", "gout"}
    assert concepts_of_types(MEDICINE, ["drugs"]) == {"ab", "pen"}
    assert concepts_of_types(MEDICINE, ["ab", "gout"]) == {"ab", "pen", "gout"}
    with pytest.raises(DataError, match="Antibiotic; Disease"):
        concepts_of_types(MEDICINE, ["plant"])
