"""Which of a study's runs, and which parts of them, an analysis takes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from esbi.analysis.keys import PastKeys
from esbi.analysis.plan.frozen import FrozenPlan, declared, frozen_plans, in_force
from esbi.analysis.plan.rules import apply_rules
from esbi.analysis.versions import Versions
from esbi.core.errors import StudyError
from esbi.core.events import Mode, RunRecord, Stage
from esbi.core.words import counted
from esbi.run.plan import subject_key
from esbi.run.roster import Roster, RosterEntry, read_roster
from esbi.study.answer_keys import PARTS
from esbi.study.changes import Change, Kind, note_settings
from esbi.study.folder import Study
from esbi.study.grades import Asked, grade_notices, questions_of
from esbi.study.plan_settings import PlanSettings

INCLUDABLE = ("training", "pilot", "simulated", "excluded")

_NAMES_LISTED = 30


@dataclass(frozen=True)
class Filters:
    """Empty means all. Each takes names, or one text with commas between them."""

    include: Sequence[str] = ()
    """What to take besides real subjects' questions; see INCLUDABLE."""
    subjects: Sequence[str] = ()
    questions: Sequence[str] = ()
    conditions: Sequence[str] = ()
    version: Sequence[str | int] | int = ""
    """Versions' numbers or ids."""


EVERY_RUN = Filters(include=("pilot", "simulated", "excluded"))


@dataclass
class Selection:
    study: Study
    runs: list[RosterEntry]
    versions: dict[str, int]
    """The number of each version's id, which no filter changes."""
    include: list[str]
    subjects: list[str]
    questions: list[str]
    conditions: list[str]
    roster: Roster
    changes: list[Change]
    plan: FrozenPlan | None
    """The one in force."""
    excluded: list[RosterEntry] = field(default_factory=list)
    """The runs that would be taken but for their exclusion."""
    other_versions: int = 0
    """How many would be taken but for their version."""
    notices: list[str] = field(default_factory=list)
    """What was left out or is in doubt. Whoever shows results must show these too."""

    @property
    def declared(self) -> PlanSettings:
        return declared(self.study, self.plan)

    @cached_property
    def grouped(self) -> Versions:
        return Versions(self.runs, self.versions, self.changes)

    @cached_property
    def asked(self) -> Asked:
        """Of every run, whether it is taken or not."""
        return questions_of(entry.stored.record for entry in self.roster.runs)

    def takes(self, record: RunRecord, stage: Stage, question: str, condition: str) -> bool:
        return (
            (stage is not Stage.TRAINING or "training" in self.include)
            and (not self.questions or self.takes_question(record.version, question))
            and (not self.conditions or condition in self.conditions)
        )

    def takes_question(self, version: str, question: str) -> bool:
        """By its id in analyses, which a later version may have given to another question."""
        name = self.grouped.question_name(version, question)
        return name in self.questions or (
            question in self.questions
            and all(
                question not in family.names.get(version, {}).values()
                for family in self.grouped.families
            )
        )

    def notice(self, sentence: str) -> None:
        if sentence not in self.notices:
            self.notices.append(sentence)

    @property
    def versions_taken(self) -> list[int]:
        return sorted({self.versions[entry.stored.record.version] for entry in self.runs})

    def notice_records(self) -> None:
        """For whatever uses keys, grades or settings."""
        for sentence in record_notices(self):
            self.notice(sentence)

    def notice_versions(self) -> None:
        """For tables that hold all the runs."""
        if (versions := len(self.versions_taken)) > 1:
            self.notice(
                f"The runs are of {versions} versions of the study. Term and row numbers differ"
                " between them: join on the version column too, or choose with --version."
            )


def select(study: Study, filters: Filters) -> Selection:
    roster = read_roster(study)
    records = [entry.stored.record for entry in roster.runs]
    blocks = [block for record in records for block in record.blocks]
    ids = dict.fromkeys(record.version for record in records)
    selection = Selection(
        study,
        [],
        {version: number for number, version in enumerate(ids, 1)},
        resolve("--include", filters.include, INCLUDABLE),
        resolve("--subject", filters.subjects, (r.subject for r in records), subject_key),
        resolve("--question", filters.questions, (q for b in blocks for q in b.questions)),
        resolve("--condition", filters.conditions, (block.condition for block in blocks)),
        roster,
        note_settings(study),
        in_force(frozen_plans(study), roster.runs),
    )
    for failure in roster.failures:
        selection.notice(f"Not read: {failure}")
    selection.notices += roster.notices
    versions = _versions(filters.version, selection.versions)
    left_out: Counter[str] = Counter()
    passing = [entry for entry in roster.runs if _passes(entry, selection)]
    wanted = (entry for entry in passing if entry.mode in (Mode.REAL, *selection.include))
    apply_rules(wanted, selection.declared.exclude)
    for entry in passing:
        marks = [entry.mode.value] * (entry.mode is not Mode.REAL)
        marks += ["excluded"] * bool(entry.exclusion)
        lacking = [mark for mark in marks if mark not in selection.include]
        if entry.stored.record.version not in versions:
            selection.other_versions += not lacking
        elif lacking:
            left_out[",".join(lacking)] += 1
            selection.excluded += [entry] * (lacking == ["excluded"])
        else:
            selection.runs.append(entry)
    selection.runs = [entry for entry in selection.runs if _has_a_question(entry, selection)]
    _explain(selection, left_out, bool(roster.runs))
    return selection


def resolve(
    option: str,
    given: Sequence[str],
    known: Iterable[str],
    key: Callable[[str], str] = lambda name: name.strip().casefold(),
) -> list[str]:
    """The known names that were asked for. A mistyped one must not pass for an empty result."""
    names = [name for name in dict.fromkeys(known) if name]
    wanted = set()
    for text in [given] if isinstance(given, str) else given:
        parts = [text] if text in names else filter(str.strip, text.split(","))
        for part in parts:
            if key(part) not in map(key, names):
                raise _unknown(option, part.strip(), names)
            wanted.add(key(part))
    return [name for name in names if key(name) in wanted]


def _unknown(option: str, name: str, known: list[str]) -> StudyError:
    listed = ", ".join(known[:_NAMES_LISTED]) + ("…" if len(known) > _NAMES_LISTED else ".")
    remedy = f"Choose from {listed}" if known else "The logs have none; leave the option out."
    return StudyError(f"{option} names “{name}”, which is not known.", remedy)


def _versions(given: Sequence[str | int] | int, numbers: dict[str, int]) -> Collection[str]:
    ids = {name: id for id, number in numbers.items() for name in (id, str(number))}
    texts = map(str, [given] if isinstance(given, str | int) else given)
    names = [name.strip() for text in texts for name in text.split(",") if name.strip()]
    if unknown := [name for name in names if name not in ids]:
        raise _unknown("--version", unknown[0], list(map(str, numbers.values())))
    return {ids[name] for name in names} or numbers


def _passes(entry: RosterEntry, selection: Selection) -> bool:
    record = entry.stored.record
    return (not selection.subjects or record.subject in selection.subjects) and (
        not selection.conditions or any(b.condition in selection.conditions for b in record.blocks)
    )


def _has_a_question(entry: RosterEntry, selection: Selection) -> bool:
    record = entry.stored.record
    return any(
        selection.takes(record, Stage.QUESTION, question, block.condition)
        for block in record.blocks
        for question in block.questions
    )


def record_notices(selection: Selection) -> Iterator[str]:
    """What is amiss in records/, and what was changed after runs had begun."""
    study, withdrawn = selection.study, selection.roster.withdrawn
    yield from grade_notices(
        study, selection.asked, {id for ids in withdrawn.values() for id in ids}
    )
    if not selection.runs:
        return
    yield from PastKeys(study, selection.runs).notices()
    corrected: dict[str, list[str]] = {}
    for kind, about, old, new, utc in selection.changes:
        if kind is Kind.SETTING:
            yield (
                f"{about} was changed from {old} to {new} after runs had begun (first seen on"
                f" {utc[:10]}). Its present value applies to every run."
            )
        elif kind in PARTS:
            corrected.setdefault(utc[:10], []).append(f"{about} ({kind})")
    for day, parts in corrected.items():
        yield f"On {day} the key of past runs was corrected for {', '.join(dict.fromkeys(parts))}."


def _explain(selection: Selection, left_out: Counter[str], any_runs: bool) -> None:
    if not any_runs:
        selection.notice("The study has no runs yet.")
    elif not selection.runs and not left_out:
        selection.notice("No run passes all the filters.")
    for marks, runs in left_out.items():
        what = counted(runs, f"{marks.replace(',', ' and ')} run")
        selection.notice(f"Left out: {what}. To count such runs, add --include {marks}.")
    for entry in selection.runs:
        subject = entry.stored.record.subject
        if entry.shares_id:
            selection.notice(
                f"More than one run has the id “{subject}”. They count as different people"
                " unless they are linked."
            )
        if entry.stored.diverges:
            selection.notice(
                f"The copies of run {entry.stored.record.id} (“{subject}”) differ. The longest"
                f" counts, from {entry.stored.file.name}."
            )
