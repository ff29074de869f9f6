"""HS and TT on texts whose terms follow from the definitions."""

import pytest


def test_head_sorting_keeps_heads_of_two_phrases_and_ranks_by_the_head(make):
    made = make(
        """The old dog saw a young dog in the garden. It was a dog with a long tail.
        She bought a red apple, and he ate the red apple. Many dogs like them.""",
        "HS",
    )
    assert made.ranked("HS") == ["dog", "old dog", "young dog", "red apple"]
    assert {term.head for term in made.terms.values()} == {"dog", "apple"}
    assert made.terms["dog"].forms == ["dogs"]


def test_the_bare_noun_leads_only_to_where_it_stands_alone(make):
    made = make("They praised political participation. Participation is rare.", "HS")
    assert list(made.terms) == ["participation", "political participation"]
    assert made.contexts("participation") == ["Participation is rare."]


def test_a_simplex_phrase_stops_at_a_preposition_but_a_name_is_whole(make):
    text = "The theory of music amused the Bank of England, as did something in Weber's law. "
    made = make(text * 2, "HS")
    heads = {term.text: term.head for term in made.terms.values()}
    assert heads == {
        "theory": "theory",
        "music": "music",
        "Bank of England": "Bank",
        "Weber's law": "law",
    }


def test_a_participle_counts_only_as_an_adjective(make):
    made = make("A conditioned reflex is useful for catching fish. " * 2, "HS TT")
    assert set(made.terms) == {"conditioned reflex", "fish"}


TEXT = """The central processing unit is fast. Two central processing units are faster.
    A graphics processing unit is different. We lost a degree of freedom in the large room.
    Another degree of freedom remains."""


def test_technical_terms_count_occurrences_inside_longer_ones(make):
    assert make(TEXT, "TT").ranked("TT") == [
        "processing unit",
        "central processing",
        "central processing unit",
    ]


@pytest.mark.parametrize(
    ("settings", "change"),
    [
        ({"min_frequency": 3}, {"central processing", "central processing unit"}),
        ({"prepositions": ["Of"]}, {"degree of freedom"}),
    ],
)
def test_the_threshold_and_the_prepositions_are_settings(make, settings, change):
    assert set(make(TEXT, "TT", tt=settings).terms) ^ set(make(TEXT, "TT").terms) == change


def test_no_phrase_runs_across_sentences_or_passages(make):
    made = make("# Solar power\nStations use solar power\nStations are large.", "TT")
    assert list(made.terms) == ["solar power"]


def test_code_literals_references_and_debris_yield_nothing(make):
    text = """The "busy loop" reads the `input buffer` at *x* or {{3}} and (b) www.site.org.
        > the linked list of open files
        @ The paper on virtual memory.
        """.replace("{{3}}", "[3]")
    assert list(make(text * 2, "HS TT").terms) == ["busy loop"]
