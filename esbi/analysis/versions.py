"""Which versions of a study are analysed together, how they differ, and which question is which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from esbi.core.build import Build
from esbi.core.errors import LogError
from esbi.core.events import FrontEnd, Version
from esbi.core.protocol import Protocol, Question
from esbi.core.words import counted
from esbi.run.roster import RosterEntry
from esbi.run.version import default_text, texts_used
from esbi.study.changes import Change, Kind
from esbi.study.questions import wording_key
from esbi.study.record_files import id_key

_SAME_BOOK = 0.8
"""The share of two texts' pairs of words that both must have."""
_SAME_QUESTION = 0.8
"""How alike two wordings must be to count as one question, until the experimenter says."""
_NAMED = 5
_SHORT_VALUE = 80
_QUOTED_EDITS = 2


class Met(NamedTuple):
    """A version, as its subjects met it."""

    number: int
    id: str
    version: Version


class Rewording(NamedTuple):
    question: str
    """Its id in analyses."""
    version: int
    """The first with the new wording."""
    old: str
    new: str
    same: bool
    """Whether the two are analysed as one question."""
    decided: bool

    def decision(self, same: bool) -> Change:
        return Change(Kind.SAME if same else Kind.DIFFERENT, self.question, self.old, self.new)

    def __str__(self) -> str:
        counts = "one question" if self.same else "two questions"
        why = "as the experimenter decided" if self.decided else "until the experimenter decides"
        change = f"{self.question} was reworded from “{self.old}” to “{self.new}”"
        return f"{change}; these count as {counts}, {why}."


@dataclass
class Family:
    """Versions with the same book, sources and conditions, oldest first."""

    members: list[Met] = field(default_factory=list)
    names: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each version's id, the id in analyses of each of its questions."""
    rewordings: list[Rewording] = field(default_factory=list)
    apart: str = ""
    """What keeps it from the first family."""
    _named: dict[str, list[str]] = field(default_factory=dict)
    _latest: dict[str, Question] = field(default_factory=dict)

    def add(self, met: Met, changes: Sequence[Change]) -> None:
        """A question is known by its wording, since sorting a file that has no ids renumbers it."""
        questions = met.version.questions
        names: dict[str, str] = {}
        for question in questions:
            earlier = self._named.get(wording_key(question.question), [])
            if free := [name for name in earlier if name not in names.values()]:
                names[question.id] = question.id if question.id in free else free[0]
        for question in questions:
            if question.id not in names:
                names[question.id] = self._new_name(question, met.number, names.values(), changes)
        for question in questions:
            name = names[question.id]
            if name not in (earlier := self._named.setdefault(wording_key(question.question), [])):
                earlier.append(name)
            self._latest[name] = question
        self.members.append(met)
        self.names[met.id] = names

    def _new_name(
        self, question: Question, number: int, taken: Iterable[str], changes: Sequence[Change]
    ) -> str:
        taken, new = set(taken), question.question
        own = f"{question.id} (v{number})" if question.id in self._latest else question.id
        alike = [
            (
                _likeness(old.question, new) >= _SAME_QUESTION,
                id_key(old.id) == id_key(question.id),
                name,
            )
            for name, old in self._latest.items()
            if name not in taken
        ]
        similar, same_id, name = max(alike, default=(False, False, ""))
        if not (similar or same_id):
            return own
        old, pair = (
            self._latest[name].question,
            {wording_key(self._latest[name].question), wording_key(new)},
        )
        said = [
            change.kind is Kind.SAME
            for change in changes
            if change.kind in (Kind.SAME, Kind.DIFFERENT)
            and {wording_key(change.old), wording_key(change.new)} == pair
        ]
        same = said[-1] if said else similar
        self.rewordings.append(Rewording(name, number, old, new, same, bool(said)))
        return name if same else own


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, wording_key(first), wording_key(second), autojunk=False).ratio()


class Versions:
    """Those of some runs. A build is read only to compare it with another."""

    def __init__(
        self, runs: Sequence[RosterEntry], numbers: Mapping[str, int], changes: Sequence[Change]
    ) -> None:
        self._runs, self._changes = runs, changes
        self._builds: dict[str, Build | None] = {}
        self.families: list[Family] = []
        read: dict[str, Met] = {}
        for entry in runs:
            if (id := entry.stored.record.version) not in read:
                # Whoever reads the run will say that its log is damaged.
                with suppress(LogError):
                    read[id] = Met(numbers[id], id, entry.stored.version())
        for met in sorted(read.values(), key=lambda each: each.number):
            self.add(met)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_builds": {}}

    def add(self, met: Met, build: Build | None = None) -> Family:
        """`build` is for a version that no run has had."""
        if build:
            self._builds[met.version.build] = build
        reasons = [self._apart(family.members[-1], met) for family in self.families]
        if all(reasons):
            self.families.append(Family(apart=reasons[0] if reasons else ""))
        family = self.families[[*reasons, ""].index("")]
        family.add(met, self._changes)
        return family

    def question_name(self, version: str, question: str) -> str:
        names = (family.names[version] for family in self.families if version in family.names)
        return next(names, {}).get(question, question)

    def _build(self, met: Met) -> Build | None:
        for entry in self._runs:
            if entry.stored.record.version == met.id and not self._builds.get(met.version.build):
                with suppress(LogError):
                    self._builds[met.version.build] = entry.stored.build()
        return self._builds.get(met.version.build)

    def _apart(self, old: Met, new: Met) -> str:
        """Why the two cannot be analysed together; empty if they can."""
        if _design(old.version.protocol) != _design(new.version.protocol):
            return "other conditions"
        if old.version.build == new.version.build:
            return ""
        first, second = self._build(old), self._build(new)
        if not (first and second and _same_book(first.book.text, second.book.text)):
            return "another book"
        return "other sources" * (set(first.sources) != set(second.sources))

    def differences(self, family: Family) -> dict[int, list[str]]:
        """For each version's number but the first, what it changed."""
        found = {}
        for old, new in pairwise(family.members):
            found[new.number] = changed = [*_question_changes(family, old, new)]
            changed += _protocol_changes(old.version.protocol, new.version.protocol)
            builds = old.version.build != new.version.build
            if builds and (first := self._build(old)) and (second := self._build(new)):
                changed += [*_build_changes(first, second)] or ["The build was made anew."]
        return found


def version_changes(old: Version, new: Version) -> list[str]:
    """Of the questions and the protocol, whether or not the two can be analysed together."""
    family, pair = Family(), (Met(0, "old", old), Met(1, "new", new))
    for met in pair:
        family.add(met, [])
    # Whether the two wordings count as one question is for the versions that had runs to say.
    questions = [each.partition("; these count as")[0] for each in _question_changes(family, *pair)]
    return [*questions, *_protocol_changes(old.protocol, new.protocol)]


def _design(protocol: Protocol) -> object:
    conditions = {
        each.name: each.model_dump(exclude={"minutes"}) | {"sources": set(each.sources)}
        for each in protocol.conditions
    }
    return conditions and (protocol.design, conditions)


def _same_book(first: str, second: str) -> bool:
    if first == second:
        return True
    one, other = (set(pairwise(text.casefold().split())) for text in (first, second))
    return len(one & other) >= _SAME_BOOK * max(len(one), len(other))


def _some(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)


def _question_changes(family: Family, old: Met, new: Met) -> Iterator[str]:
    before, after = (
        {family.names[met.id][question.id]: question for question in met.version.questions}
        for met in (old, new)
    )
    rewordings = [each for each in family.rewordings if each.version == new.number]
    yield from map(str, rewordings)
    told = {text for each in rewordings for text in (each.old, each.new)}
    for verb, these, others in (("added", after, before), ("removed", before, after)):
        if names := [n for n, q in these.items() if n not in others and q.question not in told]:
            yield f"Questions {verb}: {', '.join(names)}."
    kept = [name for name in after if name in before]
    if kept != [name for name in before if name in after]:
        yield "The questions stand in another order in their file."
    if renamed := [
        f"{before[n].id} became {after[n].id}" for n in kept if before[n].id != after[n].id
    ]:
        yield f"Ids changed ({_some(renamed)}); results use each question's first id."
    for name in kept:
        was, now = before[name], after[name]
        if was.question != now.question and now.question not in told:
            alike = wording_key(was.question) == wording_key(now.question)
            how = (
                "changed only in spaces, letter case or its last mark" if alike else "changed back"
            )
            yield f"The wording of {name} {how}: “{now.question}”"
        yield from value_change(f"The time limit of {name}", was.seconds, now.seconds)
        yield from value_change(f"The set of {name}", was.set, now.set)


def _protocol_changes(old: Protocol, new: Protocol) -> Iterator[str]:
    for name, value in new:
        if name in texts_used(old) and _by_front_end(name, old, new):
            yield f"ESBI words its own {name} text differently for the window and the browser."
        elif name != "conditions":
            yield from value_change(f"protocol.{name}", getattr(old, name), value)
    earlier = {condition.name: condition for condition in old.conditions}
    if _design(old) != _design(new):
        names = ", ".join(f"“{condition.name}”" for condition in new.conditions)
        yield f"The conditions changed, and are now {names or 'none'}."
        return
    for name, minutes in ((each.name, each.minutes) for each in new.conditions):
        yield from value_change(f"The minutes of “{name}”", earlier[name].minutes, minutes)
    if list(earlier) != [condition.name for condition in new.conditions]:
        yield "The conditions stand in another order."


def _by_front_end(name: str, *protocols: Protocol) -> bool:
    texts = {getattr(protocol, name) for protocol in protocols}
    return len(texts) > 1 and texts == {default_text(name, protocols[0], end) for end in FrontEnd}


def value_change(name: str, old: object, new: object) -> Iterator[str]:
    def shown(value: object) -> str:
        if value in (None, ""):
            return "nothing"
        if isinstance(value, bool):
            return str(value).lower()
        return f"{value:g}" if isinstance(value, int | float) else f"“{value}”"

    if old == new:
        return
    if isinstance(old, str) and isinstance(new, str) and len(old + new) > 2 * _SHORT_VALUE:
        was, now = old.split(), new.split()
        edits = [
            f"{shown(' '.join(was[a:b]))} became {shown(' '.join(now[c:d]))}"
            for kind, a, b, c, d in SequenceMatcher(None, was, now).get_opcodes()
            if kind != "equal"
        ]
        if len(edits) > _QUOTED_EDITS or len("".join(edits)) > 2 * _SHORT_VALUE:
            yield f"The text of {name} was reworded."
        else:
            yield f"In {name}, {' and '.join(edits) or 'only spaces changed'}."
    elif isinstance(old, list | dict) and isinstance(new, list | dict):
        first, second = (
            v if isinstance(v, dict) else {getattr(i, "id", i): i for i in v} for v in (old, new)
        )
        keys = [key for key in first | second if first.get(key) != second.get(key)]
        yield f"In {name}, {_some(f'“{key}”' for key in keys) or 'the order'} changed."
    else:
        yield f"{name} went from {shown(old)} to {shown(new)}."


def _build_changes(old: Build, new: Build) -> Iterator[str]:
    if old.book.text != new.book.text:
        sizes = f"{len(old.book.text):,} characters before, {len(new.book.text):,} after"
        yield f"The book's text was edited or read anew ({sizes})."
    elif old.book.pages != new.book.pages:
        yield "The book's pages are marked differently."
    before, after = ({term.text: term for term in build.terms} for build in (old, new))
    kept = [text for text in after if text in before]
    changed = {
        "added": [text for text in after if text not in before],
        "removed": [text for text in before if text not in after],
        "changed source": [t for t in kept if before[t].ranks.keys() != after[t].ranks.keys()],
        "went under another head": [t for t in kept if before[t].head != after[t].head],
    }
    if old.book.text == new.book.text:
        changed["got other contexts"] = [t for t in kept if before[t].contexts != after[t].contexts]
    for verb, texts in changed.items():
        if texts:
            yield f"{counted(len(texts), 'term')} {verb}: {_some(f'“{text}”' for text in texts)}."
