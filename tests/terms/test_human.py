import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.book import IndexEntry, Locator
from esbi.terms.sources.human.natural_order import Rewriter
from esbi.terms.sources.human.page_map import estimate_pages

TEXT = """{1}The eye shows negative adaptation in the dark. Each nerve cell has a long fiber.
    {2}Adaptation takes time. The law of advantage is simple. We know that Adams wrote often.
    {3}Then Kansas sought admission, and the admission of new states was slow. A brown dog barked.
    {4}The senses are many. The sense organs hold sense cells. As Brown found, memory fades.
    {6}In the end slavery was abolished, when Lincoln won the Civil War. The truth is plain.
    {7}The strike ended. It was a coal strike, and the first amendment did not help.
    Intellectual work needs tools, keys and instruments. An intellectual task has options.
    They read De Intellectu by the deep wells. The wells were dry."""

NATURAL = {
    "Adaptation, negative": ("negative adaptation", "adaptation"),
    "Adaptation|sensory": ("sensory adaptation", "adaptation"),
    "Adaptation|of attention": ("adaptation of attention", "adaptation"),
    "Advantage, law of": ("law of advantage", "law"),
    "Adams, John": ("John Adams", "Adams"),
    "Adams, Mr. J. Q., Jr.": ("Mr. J. Q. Adams Jr.", "Adams"),
    "Brown, Warner|on memory": ("Warner Brown on memory", "Brown"),
    "Nerve, cell": ("nerve cell", "cell"),
    "Kansas, admission": ("admission of Kansas", "admission"),
    "Eye, on the movements of the": ("movements of the eye", "movements"),
    "Sense, cells|organs": ("sense organs", "organs"),
    "Intensity of sensation|of reaction": ("intensity of reaction", "intensity"),
    "Slavery|abolished": ("slavery abolished", "slavery"),
    "Lincoln|Civil War": ("Lincoln and Civil War", "Lincoln"),
    "Strikes|coal": ("coal strike", "strike"),
    "Amendments|fifteenth": ("fifteenth amendment", "amendment"),
    "Meaning|as tools, keys, instruments": ("meaning as tools", "meaning"),
    "Fact vs idea|facts": ("facts", "facts"),
    "Intellect, intellectual activity": ("intellect", "intellect"),
    "Options|--silent": ("--silent option", "option"),
    "Wells, H. G.": ("H. G. Wells", "Wells"),
    "Truth, truths": ("truth", "truth"),
    "Dark, The (defined)": ("dark", "dark"),
}


@pytest.fixture(scope="module")
def natural(make):
    index = [f"{entry}{'|' * (2 - entry.count('|'))}1" for entry in NATURAL]
    return make(TEXT, "HUM", index)


@pytest.mark.parametrize("entry", NATURAL)
def test_natural_order_and_head(natural, entry):
    printed = entry.replace("|", ": ")
    [text] = [text for text, all_ in natural.account.printed_entries.items() if printed in all_]
    assert (text, natural.terms[text].head) == NATURAL[entry]


def test_a_guess_is_flagged_and_what_the_book_has_is_not(natural):
    doubtful = dict(natural.findings("doubtful"))
    assert "Lincoln: Civil War" in doubtful and "Nerve, cell" not in doubtful


@pytest.fixture(scope="module")
def rewriter(tag):
    return Rewriter(tag(TEXT))


_PIECES = """of the The a and on his Adams J. cell nerve slow abolished 1850 tenth é
    , : ( ) - " ' &""".split()
_ENTRY = st.lists(st.sampled_from(_PIECES), max_size=7).map(" ".join)


@given(_ENTRY, _ENTRY)
def test_no_entry_loses_its_subject(rewriter, after, subheading):
    natural = rewriter.rewrite(IndexEntry(f"Kansas {after}".strip(), subheading), [])
    assert "Kansas" in natural.text


def test_each_locator_gives_the_best_sentence_on_its_pages(make):
    made = make(TEXT, "HUM", ["Adaptation, negative||1, 2", "Forgetting||3-4", "Memory||3-4"])
    assert made.contexts("negative adaptation") == [
        "The eye shows negative adaptation in the dark.",
        "Adaptation takes time.",
    ]
    assert made.contexts("memory") == ["As Brown found, memory fades."]
    assert made.pages("forgetting") in (["3"], ["4"])


def test_a_sentence_over_a_page_break_counts_for_the_cited_page(make):
    made = make("{1}It begins here with otters and {2}ends with beavers.", "HUM", ["Otters||2"])
    assert made.pages("otters") == ["2"]


def test_faulty_locators_are_reported_and_a_term_with_no_context_is_withheld(make):
    made = make(TEXT, "HUM", ["Kansas||3-829", "Zebras||99", "Memory||5"])
    assert [entry for entry, _ in made.findings("locator")] == ["Kansas", "Zebras"]
    assert made.findings("unplaced") == [("Zebras", "")]
    assert {text: made.pages(text) for text in made.terms} == {"Kansas": ["3"], "memory": ["4"]}


def test_see_leads_to_the_targets_contexts_through_chains_but_not_circles(make):
    index = ["Nerve|cell|1", "Neuron|||Nerve, cell", "Neurone|||Neuron", "Yin|||Yang",
             "Yang|||Yin", "Fibre|||Nerve", "Lost|||Nowhere"]  # fmt: skip
    made = make(TEXT, "HUM", index)
    for text in ("neuron", "neurone", "fibre"):
        assert made.contexts(text) == ["Each nerve cell has a long fiber."]
    assert [entry for entry, _ in made.findings("unplaced")] == ["Yin", "Yang", "Lost"]
    assert made.findings("locator") == [("Lost", "see Nowhere: no such entry")]


def test_an_index_mark_leads_to_the_sentence_beside_it(make):
    text = "A heap is one thing. " + "This is filler. " * 50 + "\nA heap is a tree. So we go on.<m>"
    made = make(text, "HUM", [IndexEntry("heap", locators=(Locator("", anchor="m"),))])
    assert made.contexts("heap") == ["A heap is a tree."]


def test_without_pages_an_entry_is_placed_by_its_words_or_not_at_all(make):
    text = "Bees build combs. " + "It is so. " * 20 + "The sting of the bee kills it."
    made = make(text, "HUM", ["Bees|sting of", "Whales|sting of"])
    assert made.contexts("sting of the bee") == ["The sting of the bee kills it."]
    assert made.findings("unplaced") == [("Whales: sting of", "")]


def test_without_pages_the_order_of_locators_tells_two_mentions_apart(make):
    animals = "ant bat cow dog eel fox gnu hen ibex jay kiwi lynx mole newt owl pig".split()
    filler = "There is no more to it than that. " * 8
    pages = [f"{filler}The {animal} is here. {filler}" for animal in animals]
    pages[2] += "The early comet was seen."
    pages[12] += "The late comet was seen."
    index = [f"{animal}||{page}" for page, animal in enumerate(animals, 1)]
    made = make("\n".join(pages), "HUM", [*index, "comet||13", "owl, late||2"])
    assert made.contexts("comet") == ["The late comet was seen."]
    assert "order of their locators" in made.account.remarks[0]


def test_a_page_map_ignores_stray_clues_and_needs_order():
    true = [(page, page * 2000 + 1000) for page in range(1, 60)]
    stray = [(page, page * 7919 % 60 * 2000) for page in range(1, 60)]
    assert estimate_pages(true + stray).middle(30) == pytest.approx(61_000, abs=500)
    assert estimate_pages([(page, -offset) for page, offset in true]) is None


def test_a_heading_over_many_names_lists_its_kinds(make):
    faces = [f"{name} Sans" for name in "Ash Elm Fir Oak Yew Bay Box Fig".split()]
    text = "{1}A typeface has a size. " + " ".join(f"We like {face}." for face in faces)
    index = [f"typeface|{face}|1" for face in [*faces, "size"]]
    assert "Elm Sans typeface" in make(text, "HUM", index).terms


def test_a_name_in_a_sub_entry_stays_one_name(make):
    index = ["Adams, John||2", "Kansas|Adams, John|3"]
    assert "Kansas and John Adams" in make(TEXT, "HUM", index).terms


def test_a_label_before_a_number_gives_a_word_no_capital(make):
    text = "{1}We see it in Figure 1, in Figure 2 and in Figure 3. Each figure is small."
    assert list(make(text, "HUM", ["Figure||1"]).terms) == ["figure"]
