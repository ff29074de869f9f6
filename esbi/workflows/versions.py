"""Reviewing what changed since earlier runs: the versions, their questions and their keys."""

from collections.abc import Iterator, Sequence

from esbi.analysis.keys import PastKeys
from esbi.analysis.selection import EVERY_RUN, Filters, select
from esbi.analysis.versions import Rewording
from esbi.core.errors import StudyError
from esbi.core.words import counted
from esbi.study.changes import record_changes
from esbi.study.folder import Study


def past_keys(study: Study) -> PastKeys:
    # A question file that cannot be read must not pass for one with nothing to correct.
    study.all_questions()
    return PastKeys(study, select(study, EVERY_RUN).runs)


def rewordings(study: Study) -> list[Rewording]:
    """Those between real runs' versions, which may skip a pilot's wording, and all others."""
    found = (
        rewording
        for filters in (Filters(), EVERY_RUN)
        for family in select(study, filters).grouped.families
        for rewording in family.rewordings
    )
    return list({(each.old, each.new): each for each in found}.values())


def decide_rewordings(study: Study, same: Sequence[str], different: Sequence[str]) -> None:
    """By the questions' ids. For one that was reworded more than once, it holds for each time."""
    found = rewordings(study) if same or different else []
    decisions = []
    for names, is_same in ((same, True), (different, False)):
        for name in (name.strip() for text in names for name in text.split(",")):
            if not (own := [r for r in found if r.question.casefold() == name.casefold()]):
                known = ", ".join(dict.fromkeys(each.question for each in found))
                remedy = f"Choose from {known}." if known else "No question has been reworded."
                raise StudyError(f"The question “{name}” was not reworded between runs.", remedy)
            decisions += [each.decision(is_same) for each in own]
    record_changes(study, decisions)


def describe_versions(study: Study) -> Iterator[str]:
    selection = select(study, EVERY_RUN)
    for family in selection.grouped.families:
        if family.apart:
            yield f"Analysed apart from those above, as they have {family.apart}:"
        changes = selection.grouped.differences(family)
        for number, id, _ in family.members:
            runs = [entry for entry in selection.runs if entry.stored.record.version == id]
            modes = [entry.mode.value for entry in runs]
            counts = ", ".join(counted(modes.count(m), f"{m} run") for m in dict.fromkeys(modes))
            yield f"Version {number} ({id}), from {runs[0].stored.record.started[:10]}: {counts}."
            yield from (f"  {change}" for change in changes.get(number, []))
