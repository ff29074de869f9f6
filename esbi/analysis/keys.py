"""The answer keys of past runs: what is wrong with them, and correcting them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from esbi.core.errors import LogError
from esbi.core.words import counted
from esbi.run.roster import RosterEntry
from esbi.study.answer_keys import Discrepancy, Key, key_file
from esbi.study.folder import Study

_HOW = "with `esbi keys`, or with “Review changes” on the studio's Results page"


class Correction(NamedTuple):
    """One that today's question file offers."""

    question: str
    part: str
    old: str
    new: str
    runs: int
    discrepancies: list[Discrepancy]

    def __str__(self) -> str:
        old = f"“{self.old}”" if self.old else "none"
        runs = counted(self.runs, "run")
        return f"{self.question}, {self.part}: {runs} had {old}; now “{self.new}”."


class PastKeys:
    def __init__(self, study: Study, runs: Sequence[RosterEntry]) -> None:
        self._study = study
        self._keys: dict[str, Key] = {}
        self._runs = Counter(entry.stored.record.answer_key for entry in runs)
        for entry in runs:
            if (key_id := entry.stored.record.answer_key) not in self._keys:
                # Whoever reads the run will say that its log is damaged.
                with suppress(LogError):
                    self._keys[key_id] = Key(study, key_id, entry.stored.version().questions)

    def corrections(self) -> list[Correction]:
        alike: dict[tuple[str, str, str, str], list[Discrepancy]] = {}
        for key in self._keys.values():
            for each in key.discrepancies():
                alike.setdefault((each.question, each.part.value, each.old, each.new), []).append(
                    each
                )
        return [
            Correction(*what, sum(self._runs[each.key] for each in found), found)
            for what, found in alike.items()
        ]

    def correct(self, corrections: Collection[Correction]) -> None:
        for key in self._keys.values():
            key.correct({each for chosen in corrections for each in chosen.discrepancies})

    def notices(self) -> Iterator[str]:
        for key in self._keys.values():
            name = key_file(self._study, key.id).relative_to(self._study.folder).as_posix()
            if key.lost:
                yield (
                    f"The answer key {name} is missing, so {counted(self._runs[key.id], 'run')}"
                    " cannot be judged against reference answers or pages. Restore the file, or"
                    f" take today's answers {_HOW}."
                )
            for copy in key.disagreeing_copies():
                yield f"Not used: “{copy.name}”, a copy of {name} that differs from it. Keep one."
        differing = dict.fromkeys(
            each.question
            for key in self._keys.values()
            if not key.lost
            for each in key.discrepancies()
        )
        if differing:
            yield (
                "The question file has another answer, place or difficulty for"
                f" {', '.join(differing)} than earlier runs had, and those runs keep theirs. If"
                f" that is a correction, apply it to them {_HOW}."
            )
