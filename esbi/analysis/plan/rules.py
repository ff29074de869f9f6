"""Applying the plan's exclusion rules to a run."""

from collections.abc import Iterator, Sequence
from statistics import median

from esbi.core.events import Action, Event, Outcome, Stage
from esbi.core.protocol import Protocol
from esbi.core.words import counted
from esbi.log.reader import StoredRun
from esbi.study.plan_settings import ExclusionRules

SCREENED_OUT = "Screened out."
BY_RULE = {
    "failed_checks": "By rule: failed attention checks.",
    "unfinished": "By rule: did not finish.",
    "least_answers": "By rule: too few answers.",
    "least_seconds": "By rule: too fast.",
}
"""The reason that each rule gives. A run that breaks several gets the first."""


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


def exclusion(run: StoredRun, rules: ExclusionRules) -> str:
    """The reason, or an empty text for a run that is kept."""
    if run.ended_by == "screening":
        return SCREENED_OUT
    return BY_RULE.get(next(_broken(run, rules), ""), "")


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
