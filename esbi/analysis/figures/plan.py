"""The plan that the report follows, and all that changed after it was frozen."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from esbi.analysis.figures.values import Figures
from esbi.analysis.plan.frozen import FrozenPlan, Plan, frozen_plans, runs_before
from esbi.analysis.plan.rules import in_words
from esbi.analysis.selection import Selection
from esbi.analysis.versions import value_change, version_changes
from esbi.core.errors import EsbiError
from esbi.core.words import counted
from esbi.study.answer_keys import PARTS, with_key
from esbi.study.changes import Kind
from esbi.study.decisions import Verdict, read_decisions
from esbi.study.plan_settings import PlanSettings

_DECIDED = {
    Verdict.EXCLUDE: "excluded by the experimenter",
    Verdict.INCLUDE: "included by the experimenter, whatever the rules say",
    Verdict.RELABEL: "relabelled as {}",
    Verdict.LINK: "linked to another run as one person's",
}


def plan_figures(selection: Selection) -> Figures | None:
    frozen, declared = selection.plan, selection.declared
    if not frozen and declared == PlanSettings():
        return None
    return {
        "declared": declared.model_dump(mode="json"),
        "rules": in_words(declared.exclude),
        "frozen": frozen
        and {
            "utc": frozen.utc,
            "digest": frozen.digest,
            "runs_before": runs_before(frozen.utc, selection.roster.runs),
        },
        "changes": [
            {"day": utc[:10], "what": what}
            for utc, what in sorted(_changes(frozen, selection) if frozen else [], key=_by_time)
        ],
    }


def _by_time(change: tuple[str, str]) -> tuple[bool, str]:
    return not change[0], change[0]


def _flat(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}.{name}")
        else:
            yield f"{prefix}.{name}", ", ".join(value) if isinstance(value, list) else value


def _setting_changes(prefix: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    before = dict(_flat(old, prefix))
    for name, value in _flat(new, prefix):
        yield from value_change(name, before.get(name), value)


def _changes(frozen: FrozenPlan, selection: Selection) -> Iterator[tuple[str, str]]:
    """Each with its time, which is empty if it is not known."""
    study, last = selection.study, frozen.plan.declared
    for later in frozen_plans(study):
        if later.utc > frozen.utc:
            runs = counted(runs_before(later.utc, selection.roster.runs), "real run")
            changes = _declared_changes(last, later.plan.declared)
            yield (
                later.utc,
                f"The plan was frozen again after {runs} ({later.digest[:12]}).{changes}",
            )
            last = later.plan.declared
    if changes := _declared_changes(last, study.settings.plan):
        yield "", f"The plan in study.toml was edited.{changes}"
    yield from _what_subjects_met(frozen.plan, selection)
    yield from _records(frozen, selection)
    for name in ("subjects", "questions", "conditions"):
        if chosen := getattr(selection, name):
            yield "", f"This report takes only these {name}: {', '.join(chosen)}."
    if selection.other_versions:
        yield "", f"This report leaves out {counted(selection.other_versions, 'run')} by --version."
    for kind in {"excluded", "pilot", "training"}.intersection(selection.include):
        yield "", f"This report also counts {kind} data."
    planned, people = frozen.plan.declared.subjects, len({run.person for run in selection.runs})
    if planned not in (0, people):
        yield "", f"The plan was for {counted(planned, 'subject')}, and this report has {people:,}."


def _declared_changes(old: PlanSettings, new: PlanSettings) -> str:
    dumps = (each.model_dump(mode="json") for each in (old, new))
    changes = "".join(f" {change}" for change in _setting_changes("plan", *dumps))
    return changes and f"{changes} The report still follows the earlier plan."


def _what_subjects_met(plan: Plan, selection: Selection) -> Iterator[tuple[str, str]]:
    """Each version is set against the one before, and the first against the plan."""
    last, keys = plan.version, set()
    planned, told = {question.id: question for question in plan.questions}, set[str]()
    members = (met for family in selection.grouped.families for met in family.members)
    for met in sorted(members, key=lambda each: each.number):
        runs = [e.stored.record for e in selection.runs if e.stored.record.version == met.id]
        changes = version_changes(last, met.version)
        if last.build != met.version.build:
            changes.append("The terms or the book's text were built anew, and differ.")
        yield from ((min(r.started for r in runs), f"Version {met.number}: {c}") for c in changes)
        last = met.version
        for run in runs:
            if run.answer_key not in keys:
                keys.add(run.answer_key)
                # A key that cannot be read has a notice of its own.
                with suppress(EsbiError):
                    for new in with_key(selection.study, run.answer_key, met.version.questions):
                        old = planned.get(new.id, new)
                        for part in PARTS:
                            name = f"The {part} of {new.id}"
                            told.update(value_change(name, getattr(old, part), getattr(new, part)))
    yield from (("", change) for change in sorted(told))


def _records(frozen: FrozenPlan, selection: Selection) -> Iterator[tuple[str, str]]:
    settings = frozen.plan.analysis.model_dump(), selection.study.settings.analysis.model_dump()
    later = [change for change in selection.changes if change.utc > frozen.utc]
    if noted := [c for c in later if c.kind in (Kind.SETTING, Kind.PLANNED)]:
        yield from ((c.utc, f"{c.about} went from {c.old} to {c.new}.") for c in noted)
    else:
        yield from (("", change) for change in _setting_changes("analysis", *settings))
    for change in later:
        if change.kind in (Kind.SAME, Kind.DIFFERENT):
            yield change.utc, f"The new wording of {change.about} counts as a {change.kind}."
    names = {entry.stored.record.id: entry.stored.record.subject for entry in selection.roster.runs}
    for run, verdict, value, reason, utc in read_decisions(selection.study):
        if verdict in _DECIDED and not "" < utc < frozen.utc:
            done = _DECIDED[verdict].format(value)
            yield (
                utc,
                f"The run of “{names.get(run, run)}” was {done}: {reason or 'no reason given'}",
            )
