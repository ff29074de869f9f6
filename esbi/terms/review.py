"""The queue of entries whose wording awaits the experimenter's eye."""

from collections.abc import Iterable
from typing import NamedTuple

from esbi.core.build import Build
from esbi.study.corrections import Correction, entry_key
from esbi.terms.account import Account

MOST_WORDINGS = 5


class Doubt(NamedTuple):
    entry: str
    """As printed."""
    confidence: float | None
    """That the first wording is right. None in a build from before the model."""
    wordings: list[str]
    """The first is the one that the build has."""
    page: str
    sentence: str


def review_queue(build: Build, account: Account) -> list[Doubt]:
    """Least sure first. It has every doubt of this build, also those settled since."""
    doubts: dict[str, Doubt] = {}
    for finding in account.of_kind("doubtful"):
        page = sentence = ""
        if finding.place is not None:
            page = build.book.label_at(finding.place)
            sentence = " ".join(build.book.text[slice(*build.sentence_at(finding.place))].split())
        others = (text for text in finding.others if text.lower() != finding.term.lower())
        wordings = [finding.term, *others][:MOST_WORDINGS]
        doubt = Doubt(finding.entry, finding.confidence, wordings, page, sentence)
        doubts.setdefault(entry_key(finding.entry), doubt)
    return sorted(doubts.values(), key=lambda doubt: doubt.confidence or 0)


def chosen_wordings(corrections: Iterable[Correction]) -> dict[str, str]:
    """By `entry_key`."""
    return {entry_key(each.target): each.value for each in corrections if each.action == "reword"}


def unsettled(queue: Iterable[Doubt], corrections: list[Correction]) -> list[Doubt]:
    """The entries that have been neither worded nor excluded since the build."""
    chosen = chosen_wordings(corrections)
    excluded = {each.target for each in corrections if each.action == "exclude"}
    return [d for d in queue if entry_key(d.entry) not in chosen and d.wordings[0] not in excluded]
