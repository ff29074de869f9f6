from esbi.core.protocol import Condition
from esbi.study.decisions import Verdict, decide
from tests.publishing.studies import declare
from tests.tiny import tiny_study

CLOSED = "The study is not taking anyone else"


def test_the_place_of_a_run_that_breaks_a_rule_is_refilled_once_it_is_over(site):
    def make(folder, **protocol):
        return declare(tiny_study(folder, **protocol), exclude={"least_answers": 1})

    conditions = [Condition(name=name, sources=["HUM"]) for name in "ab"]
    site = site({"subjects": 2}, make, conditions=conditions)
    pages = [site.page().at_first_question() for _ in range(2)]
    assert site.page().title == CLOSED
    pages[1].finish()
    assert site.page().title == "Your consent"
    site.restart()
    decide(site.study, site.runs()[1].record.id, Verdict.INCLUDE, "Tried hard.")
    assert site.page().title == CLOSED
    (site.study.records_folder / "runs.csv").unlink()
    site.page().press("agree")
    assert [run.record.blocks[0].condition for run in site.runs()] == ["a", "b", "b"]
