from collections import Counter

from esbi.core.events import Action
from esbi.core.protocol import Item
from esbi.run.roster import read_roster
from tests.illustrated import THREE_INTERFACES, with_printed_index


def test_simulated_subjects_use_each_interface_and_pass_its_checks(tmp_path, esbi):
    items = [
        Item(id="check", text="Choose 2", correct=["2"]),
        Item(id="age", text="Age?", kind="number", least=18, required=True),
    ]
    study = with_printed_index(
        tmp_path, conditions=THREE_INTERFACES, design="within", after_block=items
    )
    esbi("simulate", study.folder, "--subjects", 12)
    done = Counter()
    for entry in read_roster(study).runs:
        assert entry.stored.finished
        for event in entry.stored.events():
            if event.kind is Action.STAGE:
                interface = entry.stored.record.blocks[event.data["block"]].interface
            elif event.kind is Action.QUESTIONNAIRE:
                assert event.data["answers"]["check"] == "2"
            elif event.question:
                done[interface, event.kind] += 1
    own = {"terms": Action.CLICK, "printed": Action.LOCATOR, "fulltext": Action.TEXT_SEARCH}
    assert {key for key in done if key[1] in own.values()} == set(own.items())
