import re
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbi.core.book import Book, Span
from esbi.core.errors import StudyError
from esbi.core.files import resource
from esbi.nlp.tagging import TaggedBook
from esbi.study.term_settings import TermSettings
from esbi.terms.sources.auto import source
from esbi.terms.sources.auto.entries import make_entries
from esbi.terms.sources.auto.keys import phrase_key
from esbi.terms.sources.auto.model import shipped_model
from esbi.terms.sources.auto.printing import as_html, as_rows, as_text
from esbi.terms.sources.auto.ranking import Ranking, describe, phrase_of
from esbi.terms.sources.auto.text import phrase_code
from esbi.terms.sources.auto.variants import abbreviates, solid
from esbi.terms.sources.interface import Job


def by_text(entries):
    return {entry.text: entry for entry in entries}


def people(tagged):
    found = describe(tagged).found
    return {person.inverted: int(found.counts[row]) for row, person in found.persons.items()}


def test_the_weights_are_matched_to_the_features_by_name(sea):
    network = shipped_model().first_look
    columns = Ranking(describe(sea), shipped_model()).first_features
    assert (network.scores(dict(reversed(columns.items()))) == network.scores(columns)).all()
    columns["rareness"] = columns.pop("rarity")
    with pytest.raises(ValueError, match=r"trained again.*rareness.*rarity"):
        network.scores(columns)


def test_the_shipped_files_are_small_and_hold_no_pickle():
    files = list(resource("auto", "model.npz").parent.glob("*.npz"))
    assert 0 < sum(file.stat().st_size for file in files) < 15e6
    for file in files:
        with np.load(file, allow_pickle=False) as arrays:
            assert all(array.dtype != object for array in arrays.values())


def test_defined_terms_rank_above_passing_words(sea):
    ranked = list(Ranking(describe(sea), shipped_model()).topics())
    assert {"neap tide", "plankton", "fathometer"} <= set(ranked[:10])
    assert ranked.index("dinner") > 15
    assert len(set(map(phrase_key, ranked))) == len(ranked)


def test_a_candidates_code_is_that_of_its_key(sea):
    described = describe(sea)
    for row, code in enumerate(described.found.codes.tolist()):
        if row not in described.found.persons:
            phrase = sea.text(described.first[row], described.last[row] + 1)
            assert code == phrase_code(phrase), phrase


def test_the_books_own_index_and_its_marks_are_never_read(sea, index_of):
    class Sealed(Book):
        def __getattribute__(self, name):
            assert name not in ("index", "anchors")
            return super().__getattribute__(name)

    book = sea.book
    sealed = Sealed(book.title, book.text, book.passages, book.printed_pages, [], book.literals)
    entries = index_of(TaggedBook(sealed, sea.starts, sea.ends, sea.tags))
    assert as_text(entries, sealed) == as_text(index_of(sea), book)


def test_locators_are_ranges_where_a_topic_is_discussed(sea, index_of):
    rows = {row.heading: row for row in as_rows(index_of(sea, selective=True), sea.book)}
    assert [locator.text for locator in rows["neap tide"].locators] == ["2-3"]
    assert [locator.text for locator in rows["plankton"].locators] == ["7"]


def test_acronyms_and_synonyms_become_see_references(sea, index_of):
    rows = {row.heading: row for row in as_rows(index_of(sea, 30), sea.book)[::-1]}
    assert rows["MSL"].see == ("mean sea level",)
    assert rows["mean sea level (MSL)"].locators
    assert rows["echo sounder"].see == ("fathometer",)
    assert rows["tide"].see_also == ("neap tide",)


def test_an_acronym_keeps_its_spelling_and_its_whole_long_form(tag, index_of):
    tagged = tag(
        """This chip is called the memory management unit (MMU). The MMU is fast.
        Each check needs an intrusion detection system (IDS). The IDS reads the ID of a user,
        and the ID of a file, and the ID of a host, as www.example.org says."""
    )
    entries = by_text(index_of(tagged, 30))
    assert entries["memory management unit"].acronym == "MMU"
    assert entries["intrusion detection system"].aliases == ["IDS"]
    assert "www.example.org" not in entries


def test_a_run_in_title_is_a_title_and_not_emphasis(tag):
    tagged = tag("The Stamp Act. It was a tax on paper, or a duty.")
    book = replace(tagged.book, emphasis=[Span(0, 14), Span(43, 47)])
    text = describe(TaggedBook(book, tagged.starts, tagged.ends, tagged.tags)).found.text
    assert list(compress(tagged.words, text.in_title)) == ["The", "Stamp", "Act", "."]
    assert list(compress(tagged.words, text.emphasised)) == ["duty"]


@pytest.mark.parametrize("length", [1, 4, 12])
def test_the_length_is_the_number_of_headings(sea, index_of, length):
    assert len(index_of(sea, length)) == length


def test_a_phrase_is_filed_under_its_topic_unless_it_is_one_itself(tag):
    pages = [
        "This is called participation. Participation is a right.",
        "We study participation in a democracy. We like participation in a democracy.",
        "Political participation is rare. They fear political participation.",
        "The cost of participation is high. Few can bear the cost of participation.",
    ]
    tagged = tag("\n".join(f"{{{n}}}{page}" for n, page in enumerate(pages, 1)))
    ranking = Ranking(describe(tagged), shipped_model())
    phrases = np.array([phrase_of(ranking.described, row) for row in ranking.shortlist])
    wanted = {"participation": 3, "political participation": 2, "cost of participation": 1}
    wanted["participation in a democracy"] = -1
    ranking.scores = np.array([[wanted.get(phrase, -9)] * 2 for phrase in phrases], np.float32)
    ranking.doubts = np.full(len(phrases), -9.0)
    visits = ranking.visits
    cited = (phrases[visits.phrases] != "participation") | (visits.pages == 0)
    ranking.page_scores = np.where(cited, 2.0, -9.0).repeat(2).reshape(-1, 2)
    assert as_text(make_entries(ranking, 2), tagged.book).splitlines() == [
        "participation, 1. See also political participation",
        "  cost of, 4",
        "  in a democracy, 2",
        "political participation, 3",
    ]


def test_a_persons_names_are_one_heading(tag):
    tagged = tag(
        """In that year John Adams went to France, and Samuel Adams stayed at home.
        There the people trusted Adams. They wrote to Thomas Jefferson and to Mr. Jefferson again.
        It was Jefferson who met Dr. Hensen near New York. We saw that Mr. Bell rang a bell."""
    )
    assert people(tagged) == {
        "Adams, John": 1,
        "Adams, Samuel": 2,
        "Jefferson, Thomas": 3,
        "Hensen, Dr.": 1,
        "Bell, Mr.": 1,
    }


@pytest.mark.parametrize(
    ("name", "filed"),
    [
        ("Martin Luther King Jr.", ["King, Martin Luther"]),
        ("Guy L. Steele, Jr.,", ["Steele, Guy L."]),
        ("Augustus De Morgan", ["De Morgan, Augustus"]),
        ("Laura Bridgman", ["Bridgman, Laura"]),
        ("G. Stanley Hall", ["Hall, G. Stanley"]),
        ("John Bright", ["Bright, John"]),
        ("Father Acosta", ["Acosta, Father"]),
        ("San Domingo", []),
        ("the U. S. Patent", []),
        ("a heat of 60° C. Pasteur", []),
    ],
)
def test_people_are_filed_by_surname_and_nothing_else_is(tag, index_of, name, filed):
    tagged = tag(f"We owe it to {name} and to nobody else. It was {name} that we thanked.")
    assert list(people(tagged)) == filed
    assert not any("Jr" in entry.text for entry in index_of(tagged))


@pytest.mark.parametrize(
    ("acronym", "phrase", "fits"),
    [
        ("NSFG", "National Survey of Family Growth", True),
        ("HTTP", "Hypertext Transfer Protocol", True),
        ("TLBs", "translation lookaside buffers", True),
        ("CDF", "distribution function", False),
        ("PC", "program counter register", False),
    ],
)
def test_abbreviates(acronym, phrase, fits):
    assert abbreviates(acronym, phrase) == fits


def test_spellings_are_joined_and_other_words_are_not():
    assert solid("file systems") == solid("filesystem")
    assert solid("colour organisation") == solid("color organization")
    assert solid("four") != solid("for")


def test_the_web_page_keeps_the_books_text_as_text(sea, index_of):
    entries = index_of(sea)
    entries[0].text = entries[0].phrase = "<script>tide"
    for entry in entries:
        entry.see_also = []
    page = as_html(entries, replace(sea.book, title='"><b>'))
    assert "<script>" not in page
    assert "<b>" not in page
    assert "&lt;script&gt;tide" in page


def test_the_source_gives_placed_terms_and_no_code(make, sea_text):
    made = make(sea_text, "AUTO", auto={"headings": 30})
    assert made.pages("neap tide") == ["2", "3"]
    assert made.pages("MSL") == made.pages("mean sea level")
    assert made.terms["Thomas Young"].head == "Young"
    assert "read_depth" not in made.terms


def test_the_build_keeps_the_index_as_it_is_printed(make, sea_text):
    build = make(sea_text, "AUTO", auto={"headings": 30}).build
    rows = build.printed["AUTO"]
    by_heading = {row.heading: row for row in rows}
    (locator,) = by_heading["neap tide"].locators
    assert (locator.text, list(map(build.book.label_at, locator.contexts))) == ("2-3", ["2", "3"])
    assert rows[by_heading["MSL"].references[0].entry].heading == "mean sea level (MSL)"


def test_the_source_refuses_another_language(sea, tmp_path):
    # Each word backwards, tagged as another pipeline might have tagged it.
    text = re.sub(r"[A-Za-z]+", lambda word: word[0][::-1], sea.book.text)
    tagged = TaggedBook(replace(sea.book, text=text), sea.starts, sea.ends, sea.tags)
    with pytest.raises(StudyError, match="English only"):
        source.phrases(Job("AUTO", tagged, TermSettings(), tmp_path))


WORDS = "the of and a is called ( ) , . 's Mr. J. von Adams John tide neap tides MSL 3 II é - $x_1$"


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "also", "`f_x`"]), min_size=1, max_size=40))
def test_any_text_gives_an_index_whose_references_lead_somewhere(tag, index_of, pieces):
    tagged = tag(" ".join(["The", *pieces]))
    entries = index_of(tagged)
    headings = {entry.text for entry in entries}
    assert len(headings) == len(entries)
    for entry in entries:
        assert entry.all_ranges
        assert set(entry.see_also) <= headings
    assert as_html(entries, tagged.book).count('<li id="') == len(entries)
