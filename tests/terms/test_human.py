import pytest

from esbi.core.book import IndexEntry, Locator
from esbi.terms.sources.human.page_map import estimate_pages

TEXT = """{1}The eye shows negative adaptation in the dark. Each nerve cell has a long fiber.
    {2}Adaptation takes time. The law of advantage is simple. We know that Adams wrote often.
    {3}Then Kansas sought admission, and the admission of new states was slow. A brown dog barked.
    {4}The senses are many. The sense organs hold sense cells. As Brown found, memory fades.
    {6}In the end slavery was abolished, when Lincoln won the Civil War. The truth is plain.
    {7}The strike ended. It was a coal strike, and the first amendment did not help.
    Intellectual work needs tools, keys and instruments. An intellectual task has options.
    They read De Intellectu by the deep wells. The wells were dry."""


def test_each_locator_gives_the_best_sentence_on_its_pages(make):
    made = make(TEXT, "HUM", ["Adaptation, negative||1, 2", "Forgetting||3", "Memory||4"])
    assert made.contexts("negative adaptation") == [
        "The eye shows negative adaptation in the dark.",
        "Adaptation takes time.",
    ]
    assert made.contexts("memory") == ["As Brown found, memory fades."]
    assert made.pages("forgetting") == ["3"]


def test_every_page_of_a_range_gives_its_best_sentence(make):
    made = make(TEXT, "HUM", ["Memory||2-6", "Forgetting||1-7"])
    assert made.pages("memory") == ["2", "3", "4", "6"]
    assert "As Brown found, memory fades." in made.contexts("memory")
    assert made.pages("forgetting") == ["1", "2", "3", "4", "6", "7"]


def test_a_range_between_two_index_marks_reaches_every_page(make):
    pages = "".join(f"{{{page}}}Page {page} says more of the matter.\n" for page in range(2, 7))
    text = f"{{1}}<a>A heap is a tree.\n{pages}{{7}}So ends the heap.<b>\n{{8}}Now for lists."
    entry = IndexEntry("heap", locators=(Locator("", anchor="a", end_anchor="b"),))
    assert make(text, "HUM", [entry]).pages("heap") == list("1234567")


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


def test_a_label_before_a_number_gives_a_word_no_capital(make):
    text = "{1}We see it in Figure 1, in Figure 2 and in Figure 3. Each figure is small."
    assert list(make(text, "HUM", ["Figure||1"]).terms) == ["figure"]
