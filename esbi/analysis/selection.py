"""Which of a study's runs, and which parts of them, an analysis takes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from esbi.core.errors import StudyError
from esbi.core.events import Mode, Stage
from esbi.core.words import counted
from esbi.run.plan import subject_key
from esbi.run.roster import RosterEntry, read_roster
from esbi.study.folder import Study

INCLUDABLE = ("training", "pilot", "simulated", "excluded")

_NAMES_LISTED = 30


@dataclass(frozen=True)
class Filters:
    """Empty means all. Each but `version` takes names, or one text with commas between them."""

    include: Sequence[str] = ()
    """What to take besides real subjects' questions; see INCLUDABLE."""
    subjects: Sequence[str] = ()
    questions: Sequence[str] = ()
    conditions: Sequence[str] = ()
    version: str | int = ""
    """A version's number or id."""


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
    notices: list[str] = field(default_factory=list)
    """What was left out or is in doubt. Whoever shows results must show these too."""

    def takes(self, stage: Stage, question: str, condition: str) -> bool:
        return (
            (stage is not Stage.TRAINING or "training" in self.include)
            and (not self.questions or question in self.questions)
            and (not self.conditions or condition in self.conditions)
        )

    def notice(self, sentence: str) -> None:
        if sentence not in self.notices:
            self.notices.append(sentence)

    @property
    def versions_taken(self) -> list[int]:
        return sorted({self.versions[entry.stored.record.version] for entry in self.runs})

    def notice_versions(self) -> None:
        """For tables that hold all the runs."""
        if (versions := len(self.versions_taken)) > 1:
            self.notice(
                f"The runs are of {versions} versions of the study. Term and row numbers differ"
                " between them: join on the version column too, or choose one with --version."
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
        _resolve("--include", filters.include, INCLUDABLE),
        _resolve("--subject", filters.subjects, (r.subject for r in records), subject_key),
        _resolve("--question", filters.questions, (q for b in blocks for q in b.questions)),
        _resolve("--condition", filters.conditions, (block.condition for block in blocks)),
    )
    for failure in roster.failures:
        selection.notice(f"Not read: {failure}")
    versions = _versions(str(filters.version), selection.versions)
    left_out: Counter[str] = Counter()
    for entry in roster.runs:
        if entry.stored.record.version in versions and _passes(entry, selection):
            marks = [entry.mode.value] * (entry.mode is not Mode.REAL)
            marks += ["excluded"] * bool(entry.exclusion)
            if lacking := [mark for mark in marks if mark not in selection.include]:
                left_out[",".join(lacking)] += 1
            else:
                selection.runs.append(entry)
    _explain(selection, left_out, bool(roster.runs))
    return selection


def _resolve(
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


def _versions(given: str, numbers: dict[str, int]) -> Collection[str]:
    chosen = [id for id, number in numbers.items() if given.strip() in ("", id, str(number))]
    if given.strip() and not chosen:
        raise _unknown("--version", given, list(map(str, numbers.values())))
    return chosen


def _passes(entry: RosterEntry, selection: Selection) -> bool:
    record = entry.stored.record
    return (not selection.subjects or record.subject in selection.subjects) and any(
        selection.takes(Stage.QUESTION, question, block.condition)
        for block in record.blocks
        for question in block.questions
    )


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
