from esbi.core.protocol import Condition
from esbi.study.decisions import Verdict, decide
from esbi.study.folder import Study
from esbi.study.plan_settings import PlanSettings
from esbi.workflows.pack import pack_study
from esbi.workflows.plan import freeze_plan
from tests.publishing.studies import declare
from tests.stations import up_to_date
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


def test_a_pack_has_the_frozen_rules_and_no_more_of_the_plan(site):
    def make(folder):
        rules = {"least_answers": 1}
        home = up_to_date(tiny_study(folder / "home"))
        home = declare(
            home, outcome="preference", hypothesis="HUM wins.", subjects=9, exclude=rules
        )
        freeze_plan(home)
        pack = pack_study(declare(home, exclude={}), folder / "pack")
        assert Study.open(pack.folder).settings.plan == PlanSettings(exclude=rules)
        return pack

    site = site({"subjects": 1}, make)
    page = site.page().at_first_question()
    assert site.page().title == CLOSED
    page.finish()
    assert site.page().title == "Your consent"
