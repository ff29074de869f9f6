import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import DataError
from esbi.vocabulary import Concept, Vocabulary
from esbi.vocabulary.hierarchy import cycle_links

ILLS = Vocabulary(
    [
        Concept("ill", "disease", ("the",)),
        Concept("lung", "lung disease", parents=("ill",)),
        Concept("cancer", "cancer", ("CAN",), ("ill",)),
        Concept("lc", "lung cancer", ("Carcinoma, lung", "growth"), ("lung", "cancer")),
        Concept("wart", "wart (disorder)", ("growth", "cancer"), ("ill",)),
        Concept("mén", "Ménière's disease", parents=("ill",)),
        Concept("organ", "organ", ("body", "virus", "abscess")),
    ]
)


def found(text, vocabulary=ILLS):
    return [(text[start:end], *ids) for start, end, ids in vocabulary.find(text)]


def test_hierarchy():
    assert ILLS.ancestors("lc") == ["lung", "cancer", "ill"]
    assert ILLS.descendants("ill") == ["lung", "cancer", "wart", "mén", "lc"]
    assert ILLS.children("lung") == ["lc"]
    assert [ILLS.depth(id) for id in ("ill", "lung", "lc")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("concepts", "message"),
    [
        ([], "no concepts"),
        ([Concept("a"), Concept("a")], "Two concepts have the id “a”"),
        ([Concept("a", parents=("b",))], "“a” has the parent “b”"),
        ([Concept("a", parents=("a",))], "cycle: a is under a"),
        (
            [Concept(id, parents=(parent,)) for id, parent in ("xa", "ab", "ba")],
            "cycle: a is under b is under a",
        ),
        ([Concept(str(n), parents=(str((n + 1) % 5000),)) for n in range(5000)], "… is under 4999"),
    ],
)
def test_refusals(concepts, message):
    with pytest.raises(DataError, match=message):
        Vocabulary(concepts)


@given(st.sets(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef"))))
def test_cycle_links_lie_on_cycles_and_break_them_all(links):
    parents = {id: sorted(parent for child, parent in links if child == id) for id in "abcdef"}
    kept = set(links)
    for trail, parent in cycle_links(parents):
        cycle = trail[trail.index(parent) :]
        assert set(zip(cycle, [*cycle[1:], parent], strict=True)) <= links
        kept.remove((trail[-1], parent))
    vocabulary = Vocabulary(
        Concept(id, parents=tuple(p for child, p in kept if child == id)) for id in "abcdef"
    )
    assert not any(id in vocabulary.ancestors(p) for id, p in kept)


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("Lung-cancers and the lung", [("Lung-cancers", "lc")]),
        ("lung\ncancer", [("lung\ncancer", "lc")]),
        ("in the lung. Cancer", [("Cancer", "cancer")]),
        ("lung\n\ncancer", [("cancer", "cancer")]),
        ("carcinoma, lung; carcinoma lung", [("carcinoma, lung", "lc"), ("carcinoma lung", "lc")]),
        ("We can. Can CAN or CANs?", [("CAN", "cancer"), ("CANs", "cancer")]),
        ("a growth of warts", [("growth", "lc", "wart"), ("warts", "wart")]),
        ("MENIERE DISEASE", [("MENIERE DISEASE", "mén")]),
        ("an organism's bodies", [("bodies", "organ")]),
        ("viruses, abscesses", [("viruses", "organ"), ("abscesses", "organ")]),
        ("", []),
    ],
)
def test_find(text, mentions):
    assert found(text) == mentions


def test_spans_allow_for_separate_accents():
    name = unicodedata.normalize("NFD", "Ménière’s disease")
    assert found(f"ß ﬁ {name}.") == [(name, "mén")]


def test_a_vocabulary_in_capitals_has_no_acronyms():
    assert found("a cough", Vocabulary([Concept("1", "COUGH")])) == [("cough", "1")]


WORDS = st.sampled_from(["ab", "abc", "b1", "cd"])


@given(st.sets(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), min_size=1), st.lists(WORDS))
def test_find_takes_the_longest_name_from_the_left(names, words):
    expected, at = [], 0
    while at < len(words):
        phrases = [" ".join(words[at : at + size]) for size in (3, 2, 1)]
        name = next((phrase for phrase in phrases if phrase in names), "")
        expected += [(name, name)] if name else []
        at += name.count(" ") + 1
    assert found(" ".join(words), Vocabulary(Concept(name, name) for name in names)) == expected
