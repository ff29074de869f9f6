import pytest

from esbi.terms.sources.auto.ranking import describe, phrase_of
from esbi.terms.sources.auto.striking import passing, unfit
from esbi.terms.sources.auto.subentries import Aspects
from esbi.terms.sources.auto.text import unmarked
from esbi.terms.sources.auto.variants import solid, synonyms


def candidates(described):
    return {phrase_of(described, row): row for row in range(len(described.found))}


@pytest.mark.parametrize(
    ("sentence", "struck", "kept"),
    [
        ("We copy a piece of memory to the disk.", "piece of memory", "memory"),
        ("There is a layer of cells under the skin.", "layer of cells", "cells"),
        ("We test the acidity in relation to flavor.", "acidity in relation", "acidity"),
        ("It tells of the composition and yield. The yield is high. The yield is low. "
         "The composition is odd. The composition is known.", "composition and yield", "yield"),
        ("It is printed in the Quarterly Journal of Economics by the editor.",
         "Quarterly Journal of Economics", "editor"),
        ("We like the resulting precipitate in the flask.", "resulting precipitate", "flask"),
    ],
)  # fmt: skip
def test_fragments_are_struck(tag, sentence, struck, kept):
    described = describe(tag(f"{sentence} {sentence}"))
    rows, flags = candidates(described), unfit(described)
    assert flags[rows[struck]]
    assert not flags[rows[kept]]


def test_a_clause_is_struck_though_it_is_a_title(tag):
    described = describe(
        tag("# Law Regulates\nThe law regulates trade. It regulates us, and he regulates them.")
    )
    assert unfit(described)[candidates(described)["law regulates"]]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("strength of the mortar", {("mortar", "strength of"), ("strength", "of the mortar")}),
        ("nitrogen in guano", {("guano", "nitrogen in"), ("nitrogen", "in guano")}),
        ("hydraulic lime", {("lime", "hydraulic")}),
        ("calculus of variations", set()),
        ("Gulf of Mexico", set()),
    ],
)
def test_a_phrase_is_read_as_a_topic_and_an_aspect(tag, phrase, expected):
    described = describe(tag(f"We spoke about the {phrase}. They asked about the {phrase}."))
    readings = Aspects(described).readings(candidates(described)[phrase])
    assert {(phrase_of(described, topic), aspect) for topic, aspect, _ in readings} == expected


def test_part_of_a_name_is_no_synonym(tag):
    text = (
        "We use Newton's method, also called bisection. This method, also called chopping, works."
    )
    assert list(synonyms(describe(tag(text)).found)) == []


def test_note_marks_are_no_part_of_a_heading(tag):
    described = describe(tag("We saw the plankton¹² there. It ate plankton and gave off CO₂."))
    rows = candidates(described)
    assert described.found.counts[rows["plankton"]] == 2
    assert not any("¹" in phrase for phrase in rows)
    assert unmarked("tides[3] of the sea† in m² and sp³") == "tides of the sea in m² and sp³"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("fungi", "fungus", True),
        ("hæmoglobin", "hemoglobin", True),
        ("hair-cells", "hair cell", True),
        ("states of mind", "state of mind", True),
        ("C++", "C", False),
        ("basis", "base", False),
    ],
)
def test_near_duplicates_are_one_heading(one, other, same):
    assert (solid(one) == solid(other)) == same


def test_a_programs_own_names_are_only_examples(tag):
    described = describe(tag("We call `finalwgt` and then FitDepthLine, as McCarthy would."))
    flagged = {phrase for phrase, row in candidates(described).items() if passing(described)[row]}
    assert {"finalwgt", "FitDepthLine"} <= flagged
    assert "McCarthy" not in flagged
