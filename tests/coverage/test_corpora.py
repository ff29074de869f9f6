import json

import numpy as np
import pytest
from scipy import stats

from esbi.core.errors import DataError
from esbi.coverage.comparison import compare, texts_of
from esbi.coverage.corpus import SourceDocument
from esbi.coverage.printing import format_comparison
from esbi.coverage.reading import read_corpus
from esbi.coverage.statistics import correlation, estimate, paired_test
from esbi.vocabulary import Concept, Vocabulary

EBM = """<ClinicalInquiries><record id="7"><answer>
<snip id="1"><sniptext>Rest eases gout.</sniptext>
  <long><longtext>Rest helped.</longtext><ref abstract="Abstracts/1.xml"/>
    <ref abstract="Abstracts/NO_ABSTRACT"/></long>
  <long><longtext>Gout faded.</longtext><ref abstract="Abstracts/1.xml"/></long></snip>
<snip id="2"><sniptext>Ice works.</sniptext>
  <long><longtext>Ice.</longtext><ref abstract="../outside.xml"/></long></snip>
<snip id="3"><sniptext>other</sniptext><long><longtext>More.</longtext></long></snip>
<snip id="4"><sniptext>Unjustified.</sniptext></snip>
</answer></record></ClinicalInquiries>"""
ABSTRACT = """<PubmedArticle><Abstract><AbstractText>Rest <i>eases</i> it.</AbstractText>
<AbstractText>Gout hurts.</AbstractText></Abstract></PubmedArticle>"""


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        texts = [line if isinstance(line, str) else json.dumps(line) for line in lines]
        path.write_text("\n".join(texts), encoding="utf-8")
        return path

    return write


def test_ebm_with_abstracts_and_a_system(write):
    write("Abstracts/1.xml", ABSTRACT)
    write("outside.xml", ABSTRACT)
    system = write("ours.jsonl", {"id": "7/1", "text": "Rest"}, {"id": "7/1", "text": "gout"})
    corpus = read_corpus([write("ebm.xml", EBM)], summary_files=[system])
    assert [record.sources for record in corpus.records] == [
        [SourceDocument("Rest eases it.\n\nGout hurts.", "Rest helped.\n\nGout faded.")],
        [],
    ]
    assert list(corpus.omissions.values()) == [1, 1, 1]
    comparison = compare(corpus)
    assert [(name, k.n, k.scores["term"].mean) for name, k in comparison.kinds.items()] == [
        ("full", 1, 1),
        ("justifications", 2, pytest.approx((2 / 3 + 1 / 2) / 2)),
        ("ours", 1, 2 / 3),
        ("ideal", 1, 1),
        ("random", 1, 1),
    ]
    assert comparison.tests["full", "justifications", "term"][:2] == (1, pytest.approx(1 / 3))


def test_ideal_sentences_follow_the_sources_own_summary(write):
    text = "Ant. Bee. Cat. Dog. Eel. Fox."
    sources = [{"text": text, "summary": "dog eel fox"}, text]
    corpus = read_corpus([write("a.jsonl", {"reference": "bee cat dog", "sources": sources})])
    assert " ".join(texts_of(corpus.records[0], 0)["ideal"].split()) == (
        "Dog. Eel. Fox. Bee. Cat. Dog."
    )
    assert "without a summary of their own: 1" in compare(corpus).notes[0]


def test_task_compression_and_grades(write):
    path = write(
        "a.jsonl",
        {"Key": "aspirin or codeine", "mine": "aspirin<br>opium, zinc, gout", "score": 3},
        "",
        {"Key": "zinc", "mine": "zinc", "score": "5"},
        {"Key": "gout", "mine": "opium helps with it all", "score": 1},
    )
    drugs = [Concept(name, name, types=("drug",)) for name in "aspirin codeine opium zinc".split()]
    corpus = read_corpus([path], reference_field="key", summary_fields=["mine"])
    comparison = compare(corpus, Vocabulary([*drugs, Concept("g", "gout")]), ["drug"])
    kind = comparison.kinds["mine"]
    assert kind.task == (2, 2 / 3, 2 / 4)
    assert kind.compression == 10 / 5
    assert kind.grade_correlations["term"] == pytest.approx(1)
    assert "| mine | 2 | 0.667 | 0.500 |" in " ".join(format_comparison(comparison).split())


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"reference": "cut', "not valid JSON"),
        pytest.param("[" * 200_000, "not valid JSON", id="deep"),
        ("3", "not an object"),
        ({"summary": "x"}, "no “reference”"),
        ({"reference": " ", "summary": "x"}, "reference is empty"),
        ({"reference": "It is.", "summary": "x"}, "only stop words"),
        ({"reference": "x " * 100_001, "summary": "x"}, "over the limit"),
        ({"reference": {}, "summary": "x"}, "“reference” is not text"),
        ({"reference": "x"}, "no text to score"),
        ({"reference": "x", "sources": [{"id": 1}]}, "“sources” has no text"),
        ({"reference": "x", "summaries": ["x"]}, "“summaries” is not an object"),
        ({"reference": "x", "sources": "x", "summaries": {"full": "x"}}, "“full” is ESBI's name"),
        ({"reference": "x", "summary": "x", "score": "nan"}, "“score” is not a grade"),
    ],
)
def test_a_malformed_record_is_named_by_its_line(write, record, message):
    with pytest.raises(DataError, match=rf"a\.jsonl, line 3: .*{message}"):
        read_corpus([write("a.jsonl", {"reference": "x", "summary": "x"}, "", record)])


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (EBM[:-5], "line 10: The XML is malformed"),
        ("", "The XML is malformed"),
        (EBM.replace("<sniptext>Ice works.</sniptext>", ""), "line 6: This <snip> has no"),
        (ABSTRACT, "no record/answer/snip"),
    ],
)
def test_malformed_xml(write, xml, message):
    with pytest.raises(DataError, match=message):
        read_corpus([write("a.xml", xml)])


def test_summaries_for_another_corpus_are_refused(write):
    with pytest.raises(DataError, match="such as “7/1”"):
        read_corpus([write("a.xml", EBM)], summary_files=[write("s.jsonl", {"id": 7, "text": ""})])


def test_the_bootstrap_interval_is_near_the_normal_one():
    values = np.random.default_rng(1).random(400)
    _, mean, low, high = estimate(values, seed=0)
    assert (mean - low, high - mean) == pytest.approx([1.96 * stats.sem(values)] * 2, rel=0.15)


def test_wilcoxon_by_hand():
    # All five ranks are negative: W = 0 against a mean of 7.5 and a variance of 13.75.
    assert paired_test([-1, -2, -3, -4, -5]) == pytest.approx((5, -3, -7.5 / 13.75**0.5, 2 / 32))
    assert paired_test([0, 0]) == (2, 0, 0, 1)
    assert correlation([(1, 1), (1, 2), (1, 3)]) is None


@pytest.mark.parametrize("pairs", [4, 7, 8, 120])
def test_wilcoxon_agrees_with_scipy_when_ranks_tie(pairs):
    differences = np.random.default_rng(pairs).integers(-2, 5, pairs) / 4
    assert paired_test(differences).p == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_real_corpora(shared):
    def kinds(pattern):
        return compare(read_corpus(sorted(shared.glob(f"corpora/{pattern}")))).kinds

    ebm = kinds("ebm*/*.xml")["justifications"].scores["term"]
    assert ebm[:2] == (1199, pytest.approx(0.54, abs=0.01))
    mediqa = kinds("mediqa*/*.jsonl")
    means = [mediqa[name].scores["term"].mean for name in ("full", "extractive", "random")]
    assert means == pytest.approx([0.89, 0.84, 0.59], abs=0.025)
    assert kinds("mohler*/*.jsonl")["answer"].grade_correlations["term"] >= 0.49
