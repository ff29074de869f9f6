import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.book import IndexEntry
from esbi.terms.sources.human.natural_order.rewriter import SURE_ENOUGH, Rewriter

TEXT = """{1}The eye shows negative adaptation in the dark. Each nerve cell has a long fiber.
    {2}Adaptation takes time. The law of advantage is simple. We know that Adams wrote often.
    {3}Then Kansas sought admission, and the admission of new states was slow. A brown dog barked.
    {4}The senses are many. The sense organs hold sense cells. As Brown found, memory fades.
    {6}In the end slavery was abolished, when Lincoln won the Civil War. The truth is plain.
    {7}The strike ended. It was a coal strike, and the first amendment did not help.
    We are compiling the char drivers. The length of a binary string is its number of bits.
    The wind may spread the seeds. The national banks of Salem, Mass., have their privileges.
    They drank from the deep wells. The wells were dry. The extent of the use of engines grew.
    Foreign trade has an influence on prices. Each interrupt adds to the counts."""

NATURAL = {
    "Adaptation, negative": ("negative adaptation", "adaptation"),
    "Adaptation|sensory": ("sensory adaptation", "adaptation"),
    "Adaptation|of attention": ("adaptation of attention", "adaptation"),
    "Advantage, law of": ("law of advantage", "law"),
    "Adams, John": ("John Adams", "Adams"),
    "Brown, Warner|on memory": ("Warner Brown on memory", "Brown"),
    "Nerve, cell": ("nerve cell", "cell"),
    "Kansas, admission": ("admission of Kansas", "admission"),
    "Eye, on the movements of the": ("movements of the eye", "movements"),
    "Sense, cells|organs": ("sense organs", "organs"),
    "Intensity of sensation|of reaction": ("intensity of reaction", "intensity"),
    "Lincoln|Civil War": ("Lincoln and Civil War", "Lincoln"),
    "Strikes|coal": ("coal strike", "strike"),
    "Amendments|fifteenth": ("fifteenth amendment", "amendment"),
    "Options|--silent": ("--silent option", "option"),
    "Wells, H. G.": ("H. G. Wells", "Wells"),
    "Dark, The (defined)": ("dark", "dark"),
    "compiling|char drivers": ("compiling char drivers", "drivers"),
    "binary string|length": ("length of a binary string", "length"),
    "prices|foreign influence": ("foreign influence on prices", "influence"),
    "seeds|how spread": ("how seeds spread", "seeds"),
    "engines|extent of use": ("extent of use of engines", "extent"),
    "wages|fall in number employed": ("wages and fall in number employed", "wages"),
    "Salem, Mass.": ("Salem, Mass.", "Salem"),
    "Banks, national|privileges of": ("privileges of national banks", "privileges"),
}


@pytest.fixture(scope="module")
def natural(make):
    index = [f"{entry}{'|' * (2 - entry.count('|'))}1" for entry in NATURAL]
    return make(TEXT, "HUM", [*index, "Lantern|orchard winter|1"])


@pytest.mark.parametrize("entry", NATURAL)
def test_natural_order_and_head(natural, entry):
    printed = entry.replace("|", ": ")
    entries = natural.account.entries_by_term(natural.build.columns)
    [term] = [natural.build.terms[number] for number, its in entries.items() if printed in its]
    assert (term.text, term.head) == NATURAL[entry]


def test_a_guess_is_flagged_and_a_plain_case_is_not(natural):
    doubtful = dict(natural.findings("doubtful"))
    assert "Lantern: orchard winter" in doubtful
    assert doubtful.keys().isdisjoint({"Advantage, law of", "Adams, John", "Adaptation, negative"})


@pytest.fixture(scope="module")
def tagged(tag):
    return tag(TEXT)


_PIECES = """of the The a and on his its Adams J. cell nerve slow abolished 1850 tenth é how -h
    , , : ; ( ) - " ' & 's""".split()
_ENTRY = st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join)


@given(_ENTRY, _ENTRY)
def test_any_entry_gets_distinct_wordings_that_hold_their_head(tagged, heading, subheading):
    [(choices, confidence, _)] = Rewriter(tagged, [IndexEntry(heading or "x", subheading)]).rewrite(
        [0]
    )
    assert 0 <= confidence <= 1 and (len(choices) == 1 or confidence < SURE_ENOUGH)
    assert all(choice.text and choice.head in choice.text for choice in choices)


@given(_ENTRY, _ENTRY)
def test_no_entry_loses_its_subject(tagged, after, subheading):
    entry = IndexEntry(f"Kansas, {after}", subheading)
    for choice in Rewriter(tagged, [entry]).rewrite([0])[0].choices:
        assert "Kansas" in choice.text or "Kansas" in choice.forms


def test_another_language_gets_no_english_word(tag):
    tagged = tag("{1}This has ein virtuelles Paket in it, and it is in the Liste der Quellen.")
    tagged.english = False
    index = [IndexEntry("Paket", "virtuelles"), IndexEntry("Paket", "Größe"), IndexEntry("Liste")]
    attested, unattested, plain = Rewriter(tagged, index).rewrite(range(3))
    assert (attested.choices[0][:2], attested.confidence) == (("virtuelles Paket", "Paket"), 1)
    texts = [choice.text for choice in unattested.choices]
    assert texts == ["Paket, Größe", "Größe Paket", "Paket Größe", "Größe"]
    assert unattested.confidence < SURE_ENOUGH <= plain.confidence
