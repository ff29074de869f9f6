"""Naming, describing and annotating a study's runs."""

from collections.abc import Sequence
from dataclasses import replace

from esbi.analysis.plan.frozen import rules_in_force
from esbi.analysis.plan.rules import BY_RULE, apply_rules
from esbi.core.errors import EsbiError, StudyError, explain
from esbi.core.events import Mode
from esbi.run.plan import subject_key
from esbi.run.roster import Roster, RosterEntry
from esbi.study.decisions import Verdict, decide
from esbi.study.folder import Study
from esbi.study.visitors import VisitorFiles

_ENDINGS = {
    "": "finished",
    "subject": "stopped",
    "screening": "screened out",
    "absence": "abandoned",
}


def with_rules(study: Study, roster: Roster) -> Roster:
    """With the exclusions that the plan's rules make, as an analysis would make them now."""
    try:
        rules = rules_in_force(study, roster.runs)
    except EsbiError as error:
        notice = f"The plan's exclusion rules are not shown. {explain(error)}"
        return replace(roster, notices=[*roster.notices, notice])
    apply_rules(runs := [replace(entry) for entry in roster.runs], rules)
    return replace(roster, runs=runs)


def with_visitors(study: Study, roster: Roster) -> Roster:
    """With platform ids, which are personal: no analysis has them."""
    files = VisitorFiles(study)
    visitors, places = files.visitors(), files.whereabouts() or {}
    runs = [
        replace(entry, platform_id=visitor.platform_id, where=places.get(record.subject, ""))
        if (visitor := visitors.get((record := entry.stored.record).id))
        else entry
        for entry in roster.runs
    ]
    return replace(roster, runs=runs)


def find_runs(roster: Roster, name: str) -> list[RosterEntry]:
    """The run with this id, or else every run with this platform id, or this subject id."""
    runs, typed = roster.runs, name.strip().casefold()
    found = (
        [entry for entry in runs if entry.stored.record.id == typed]
        or [entry for entry in runs if typed and entry.platform_id.casefold() == typed]
        or [each for each in runs if subject_key(each.stored.record.subject) == subject_key(name)]
    )
    if not found:
        unread = "".join(f"\n{failure}" for failure in roster.failures)
        raise StudyError(f"No run or subject has the id “{name}”.", f"See `esbi runs`.{unread}")
    return found


def find_run(roster: Roster, name: str) -> RosterEntry:
    found = find_runs(roster, name)
    if len(found) > 1:
        remedy = f"Give one run's id instead:\n{listed(found)}"
        raise StudyError(f"{len(found)} runs have the subject id “{name}”.", remedy)
    return found[0]


def with_linked(roster: Roster, entries: Sequence[RosterEntry]) -> list[RosterEntry]:
    """Every run of the people whose runs these are."""
    people = {entry.person for entry in entries}
    return [entry for entry in roster.runs if entry.person in people]


def annotate(
    study: Study, entry: RosterEntry, verdict: Verdict, reason: str, value: str = ""
) -> None:
    if verdict is Verdict.RELABEL and Mode.SIMULATED in (entry.mode, value):
        raise StudyError("A run cannot be relabelled to or from simulated.")
    if verdict is Verdict.LINK and value == entry.stored.record.id:
        raise StudyError("A run cannot be linked to itself.", "Name the person's other run.")
    decide(study, entry.stored.record.id, verdict, reason, value)


def started(entry: RosterEntry) -> str:
    """In UTC, to the minute."""
    return entry.stored.record.started[:16].replace("T", " ")


def state(entry: RosterEntry) -> str:
    return _ENDINGS.get(entry.stored.ended_by, "ended") if entry.stored.finished else "unfinished"


def flags(roster: Roster, entry: RosterEntry) -> list[str]:
    """What an analyst should know about the run."""
    others = [other for other in with_linked(roster, [entry]) if other is not entry]
    return [
        *["excluded"] * bool(entry.exclusion),
        *_by_rule(entry),
        *["id shared with another person"] * entry.shares_id,
        *["copies differ"] * entry.stored.diverges,
        *(f"same person as {other.stored.record.subject}" for other in others),
    ]


def _by_rule(entry: RosterEntry) -> list[str]:
    if entry.decided or entry.exclusion not in BY_RULE.values():
        return []
    # A subject who is still at work may yet meet the rules.
    return [entry.exclusion.lower().rstrip(".") + " (so far)" * (not entry.stored.finished)]


def caption(entry: RosterEntry) -> str:
    record = entry.stored.record
    facts = f"{entry.mode}, {state(entry)}, {entry.stored.answers} answered"
    return f"{record.subject} ({facts}), begun {started(entry)} UTC on station {record.station}"


def listed(entries: Sequence[RosterEntry]) -> str:
    return "\n".join(f"  {entry.stored.record.id}  {caption(entry)}" for entry in entries)


def describe(roster: Roster, entry: RosterEntry) -> dict[str, object]:
    record = entry.stored.record
    return {
        "run": record.id,
        "subject": record.subject,
        "mode": entry.mode.value,
        "state": state(entry),
        "answers": entry.stored.answers,
        "started": record.started,
        "station": record.station,
        "version": record.version,
        "flags": flags(roster, entry),
        "notes": entry.notes,
        "platform_id": entry.platform_id,
        "where": entry.where,
    }
