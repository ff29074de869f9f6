"""Applying the plan's exclusion rules to a run."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from statistics import median

from esbi.core.errors import LogError
from esbi.core.events import Action, Event, Outcome, Stage
from esbi.core.protocol import Protocol
from esbi.core.words import counted
from esbi.log.reader import StoredRun
from esbi.run.roster import RosterEntry
from esbi.study.plan_settings import ExclusionRules

SCREENED_OUT = "Screened out."
BY_RULE = {
    "failed_checks": "By rule: failed attention checks.",
    "unfinished": "By rule: did not finish.",
    "least_answers": "By rule: too few answers.",
    "least_seconds": "By rule: too fast.",
}
"""The reason that each rule gives. A run that breaks several gets the first."""

# The studio and the server ask again and again, and a run's events are slow to read.
_reasons: dict[str, tuple[object, str]] = {}


def in_words(rules: ExclusionRules) -> list[str]:
    """Each continues "A subject is excluded who"."""
    words = {
        "failed_checks": f"fails {counted(rules.failed_checks, 'attention check')} or more",
        "unfinished": "does not reach the end of the run, or whose run is ended early",
        "least_answers": f"hands in fewer than {counted(rules.least_answers, 'answer')}",
        "least_seconds": f"spends under {rules.least_seconds:g} seconds on their median question",
    }
    return [words[name] for name, value in rules if value]


def failed_checks(events: Sequence[Event], protocol: Protocol) -> int:
    """A check that was skipped is failed, and one that was never reached is not."""
    failed, stage = 0, Stage.BEFORE
    for event in events:
        if event.kind is Action.QUESTIONNAIRE:
            answers = event.data["answers"]
            checks = (item for item in getattr(protocol, stage) if item.correct)
            failed += sum(not item.is_right(str(answers.get(item.id, ""))) for item in checks)
        stage = event.stage
    return failed


def apply_rules(entries: Iterable[RosterEntry], rules: ExclusionRules) -> None:
    """What the experimenter decided about a run outranks the rules."""
    for entry in entries:
        if not entry.decided:
            # Whoever reads the run will say that its log is damaged.
            with suppress(LogError):
                entry.exclusion = _exclusion(entry.stored, rules)


def _exclusion(run: StoredRun, rules: ExclusionRules) -> str:
    """The reason, or an empty text for a run that is kept."""
    if run.ended_by == "screening":
        return SCREENED_OUT
    id, judged = run.record.id, (run.file, run.length, rules)
    if id not in _reasons or _reasons[id][0] != judged:
        _reasons[id] = judged, BY_RULE.get(next(_broken(run, rules), ""), "")
    return _reasons[id][1]


def _broken(run: StoredRun, rules: ExclusionRules) -> Iterator[str]:
    needs_events = rules.failed_checks or rules.least_answers or rules.least_seconds
    events = run.events() if needs_events else []
    concluded = [e.data for e in events if e.kind is Action.ANSWER and e.question]
    outcomes = [each["outcome"] for each in concluded]
    # The time of a question that was cut short says nothing about haste.
    seconds = [
        c["seconds"] for c in concluded if c["outcome"] in (Outcome.ANSWERED, Outcome.GAVE_UP)
    ]
    if rules.failed_checks and failed_checks(events, run.version().protocol) >= rules.failed_checks:
        yield "failed_checks"
    if rules.unfinished and (run.ended_by or not run.finished):
        yield "unfinished"
    if outcomes.count(Outcome.ANSWERED) < rules.least_answers:
        yield "least_answers"
    if seconds and median(seconds) < rules.least_seconds:
        yield "least_seconds"
