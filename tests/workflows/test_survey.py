import pytest

from esbi.core.protocol import Question
from esbi.study.builds import load_build
from esbi.terms.overview import Survey, favoured


@pytest.fixture
def survey(tiny):
    return Survey(load_build(tiny))


def texts(survey, terms):
    return {survey.material.terms[term].text for term in terms}


def test_reach_is_told_by_source(survey):
    reach = survey.reach(Question(id="", question="What do the red cells carry?", pages="2"))
    assert texts(survey, reach["HS"].by_words) == {"cell", "red cell"}
    assert texts(survey, reach["TT"].to_pages) == {"red cell", "electric current"}
    assert texts(survey, reach["HUM"].to_pages) == {"Ampère"}
    assert favoured(reach) == ["HS", "TT"]


@pytest.mark.parametrize("wording", ["Which nerve?", "Which of them is a zebra?"])
def test_wording_that_serves_all_sources_or_none_favours_none(survey, wording):
    assert favoured(survey.reach(Question(id="", question=wording, pages="1"))) == []


def test_overlaps_counts_and_filtering(survey):
    material = survey.material
    assert texts(survey, survey.overlaps["HUM", "HS", "TT"]) == {"nerve cell"}
    assert sum(map(len, survey.overlaps.values())) == len(material.terms)
    counts = [len(material.contexts([term])) for term in range(len(material.terms))]
    assert survey.context_counts.tolist() == counts
    assert texts(survey, survey.matching("AMPERE", survey.overlaps)) == {"Ampère"}
    assert texts(survey, survey.matching("cell", [("HS", "TT")])) == {"red cell"}
