import re
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from tests.tiny import tiny_build

BUILD = tiny_build()


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query("cell"), ["cell", "nerve cell", "red cell"]),
        (Query("cells"), ["cell", "nerve cell", "red cell"]),
        (Query("CELL  nerve"), ["nerve cell"]),
        (Query('"nerve-cell"?'), ["nerve cell"]),
        (Query("cel"), []),
        (Query("el ner", substring=True), ["nerve cell"]),
        (Query("of"), ["law of advantage"]),
        (Query("a"), ["vitamin A"]),
        (Query("c++"), ["C++"]),
        (Query("ampere"), ["Ampère"]),
        (Query("Ampe\u0300re", case_sensitive=True), ["Ampère"]),
        (Query("aids"), ["AIDS"]),
        (Query("aids", case_sensitive=True), []),
        (Query("*", substring=True), []),
        (Query("cel*", substring=True), []),
        (Query("cell OR law"), []),
        (Query("words:cell"), []),
        (Query('"'), []),
        (Query("\x00", substring=True), []),
        (Query(" "), []),
    ],
)
def test_whatever_is_typed_is_only_text(query, expected, warm):
    index = TermSearch(BUILD)
    found = (index.warm() if warm else index).search(query)
    assert [BUILD.terms[term].text for term in found] == expected


@given(
    st.lists(st.from_regex(r"[abAB+]{1,4}( [abAB]{1,4}){0,2}", fullmatch=True), min_size=1),
    st.lists(st.text("abAB+", min_size=1, max_size=3), min_size=1, max_size=2),
    st.booleans(),
    st.booleans(),
)
def test_a_search_equals_a_plain_scan(texts, words, substring, case_sensitive):
    build = tiny_build([(text, text, [], {"HS": "cell"}) for text in texts])

    def holds(text, word):
        before = r"\b" if word[0] != "+" and not substring else ""
        after = r"\b" if word[-1] != "+" and not substring else ""
        return re.search(before + re.escape(word) + after, text, 0 if case_sensitive else re.I)

    scan = [n for n, term in enumerate(build.terms) if all(holds(term.text, w) for w in words)]
    query = Query(" ".join(words), substring, case_sensitive)
    assert TermSearch(build).warm().search(query).tolist() == scan


def build_of(texts, source="HS"):
    return tiny_build([(text, text, [], {source: "cell"}) for text in dict.fromkeys(texts)])


def found(texts, query):
    build = build_of(texts)
    return {build.terms[term].text for term in TermSearch(build).search(query)}


NUMBERS = [
    pair.split(":")
    for pair in """kidney:kidneys illusion:illusions city:cities movie:movies box:boxes
    cache:caches church:churches class:classes house:houses virus:viruses gas:gases lens:lenses
    hero:heroes shoe:shoes photo:photos leaf:leaves knife:knives life:lives valve:valves wolf:wolves
    nerve:nerves child:children grandchild:grandchildren woman:women fireman:firemen foot:feet
    specimen:specimens mouse:mice tooth:teeth person:people analysis:analyses axis:axes
    basis:bases index:indices index:indexes matrix:matrices larva:larvae formula:formulas
    nucleus:nuclei cactus:cacti bacillus:bacilli medium:media datum:data cilium:cilia menu:menus
    criterion:criteria genus:genera polyhedron:polyhedra bureau:bureaux cpu:cpus id:ids
    status:statuses bus:buses use:uses cause:causes tie:ties taxi:taxis ovum:ova die:dice""".split()
]


@pytest.mark.parametrize(("one", "many"), NUMBERS)
def test_a_word_is_found_in_either_number_wherever_it_stands(one, many):
    texts = [f"{one} zone", f"zone of {many}", f"pre-{many} zone", one.title()]
    for word in (one, many):
        assert found([*texts, "zone"], Query(word)) == set(texts)


@given(
    st.lists(st.lists(st.sampled_from([*chain(*NUMBERS)]), min_size=1, max_size=3), min_size=1),
    st.sampled_from(NUMBERS),
    st.from_regex(r"[b-df-hk-np-r][aeiou][bdgklmprt]{1,2}", fullmatch=True),
    st.sampled_from([("", "s"), ("y", "ies"), ("ch", "ches"), ("e", "es"), ("osis", "oses")]),
    st.booleans(),
)
def test_the_two_numbers_of_a_word_find_the_same_terms(terms, known, stem, endings, cased):
    coined = [stem + ending for ending in endings]
    texts = [*map(" ".join, terms), f"{coined[0]} {known[1]}", f"{known[0]} {coined[1]}"]
    search = TermSearch(build_of(texts)).search
    for pair in (known, coined):
        one, many = (search(Query(word, case_sensitive=cased)).tolist() for word in pair)
        assert one == many
        assert len(one) >= 2


@pytest.mark.parametrize(
    ("word", "other"),
    [("new", "news"), ("it", "its"), ("plan", "plane"), ("ten", "tense"), ("to", "toes")],
)
def test_words_that_only_look_like_two_numbers_stay_apart(word, other):
    assert found([word, other], Query(word)) == {word}


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Connell", "Daniel O'Connell"),
        ("alembert", "d’Alembert's principle"),
        ("strasse", "Straße"),
        ("STRAßE", "Strasse"),
        ("oesophagus", "Œsophagus"),
        ("fœtus", "foetus"),
        ("larva", "larvæ"),
    ],
)
def test_a_word_is_found_as_a_plain_keyboard_types_it(typed, text):
    assert found([text, "other"], Query(typed)) == {text}
    assert found([text], Query("s")) == set()


def test_near_spellings_find_terms_and_only_among_the_sources_on_offer():
    finder = TermFinder(
        tiny_build(
            [
                ("kidney stone", "stone", [], {"HS": "cell"}),
                ("kidneys", "kidneys", [], {"HS": "cell"}),
                ("Sidney", "Sidney", [], {"HUM": "cell"}),
            ]
        )
    )
    assert finder.near_spellings(Query("kidny"), ["HS", "HUM"]) == ["kidney"]
    assert finder.near_spellings(Query("kidnee"), ["HS", "HUM"]) == ["kidney", "sidney"]
    assert finder.near_spellings(Query("kidnee"), ["HUM"]) == ["sidney"]
    assert finder.near_spellings(Query("Stnoe kidnee"), ["HS", "HUM"]) == ["stone kidney"]
    assert finder.near_spellings(Query("SIDNEY", case_sensitive=True), ["HUM"]) == ["sidney"]
    for hopeless in ("", "?", "zzzz", "stone " * 50 + "x", "sidney stone"):
        assert finder.near_spellings(Query(hopeless), ["HUM"]) == []
