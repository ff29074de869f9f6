import pytest

from esbi.core.protocol import Question
from esbi.study.builds import load_build
from esbi.terms.overview import BuildOverview, favoured


@pytest.fixture
def overview(tiny):
    return BuildOverview(load_build(tiny))


def texts(overview, terms):
    return {overview.build.terms[term].text for term in terms}


def test_reach_is_told_by_source(overview):
    reach = overview.reach(Question(id="", question="What do the red cells carry?", pages="2"))
    assert texts(overview, reach["HS"].by_words) == {"cell", "nerve cell", "red cell"}
    assert texts(overview, reach["TT"].to_pages) == {"red cell", "electric current"}
    assert texts(overview, reach["HUM"].to_pages) == {"Ampère"}
    assert favoured(reach) == ["HS", "TT"]


@pytest.mark.parametrize("wording", ["Which nerve?", "Which of them is a zebra?"])
def test_wording_that_serves_all_sources_or_none_favours_none(overview, wording):
    assert favoured(overview.reach(Question(id="", question=wording, pages="1"))) == []


def test_overlaps_counts_and_filtering(overview):
    build = overview.build
    assert texts(overview, overview.overlaps["HUM", "HS", "TT"]) == {"nerve cell"}
    assert sum(map(len, overview.overlaps.values())) == len(build.terms)
    counts = [len(build.contexts([term])) for term in range(len(build.terms))]
    assert overview.context_counts.tolist() == counts
    assert texts(overview, overview.matching("AMPERE", overview.overlaps)) == {"Ampère"}
    assert texts(overview, overview.matching("cell", [("HS", "TT")])) == {"red cell"}
