"""Whether a plan can be followed, and what to say about it before the first subject."""

from collections.abc import Iterator

from esbi.analysis.plan.frozen import frozen_plans
from esbi.analysis.plan.sources import stray_notes
from esbi.core.errors import EsbiError, explain
from esbi.core.protocol import QUESTIONNAIRES, Protocol
from esbi.core.words import counted
from esbi.run.plan import shown_together
from esbi.study.folder import Study
from esbi.study.plan_settings import PREFERENCE, outcomes


def plan_warnings(study: Study) -> Iterator[str]:
    yield from stray_notes(study)
    try:
        require_sound_plan(study)
        if study.settings.plan.outcome and not frozen_plans(study):
            yield "The plan is not frozen. Do that before the first subject: `esbi plan --freeze`."
    except EsbiError as error:
        yield explain(error)


def _attention_checks(protocol: Protocol) -> int:
    """How many one subject meets."""
    blocks = len(protocol.conditions) if protocol.design == "within" else 1
    items = [item for when in QUESTIONNAIRES for item in getattr(protocol, when)]
    return sum(bool(item.correct) for item in items + protocol.after_block * (blocks - 1))


def require_sound_plan(study: Study) -> None:
    """Refuse an outcome or a rule that this study could never give a figure for."""
    declared, protocol = study.settings.plan, study.settings.protocol
    if declared.exclude.failed_checks > (checks := _attention_checks(protocol)):
        problem = f"is more than the {counted(checks, 'attention check')} that a subject meets."
        remedy = "Give a questionnaire item its `correct` answer, or lower this."
        raise study.mistake(["plan", "exclude", "failed_checks"], problem, remedy)
    if not declared.outcome:
        return
    if (outcome := declared.outcome_in(protocol)) not in (known := outcomes(protocol)):
        remedy = f"Choose from {', '.join(known)}."
        raise study.mistake(["plan", "outcome"], "is not an outcome of this study.", remedy)
    kind, names = "condition", [condition.name for condition in protocol.conditions]
    if outcome == PREFERENCE:
        kind, names = "source", study.settings.terms.all_sources
    by_key = {name.casefold(): name for name in names}
    for name in declared.compare:
        if name.casefold() not in by_key:
            problem = f"names “{name}”, which is not a {kind} of this study."
            raise study.mistake(["plan", "compare"], problem, f"Choose from {', '.join(names)}.")
    compared = [by_key[name.casefold()] for name in declared.compare] or names
    pairs = [(a, b) for a in compared for b in compared if a != b]
    if not any(outcome != PREFERENCE or shown_together(protocol, pair) for pair in pairs):
        needs = "two sources in one list of terms" if outcome == PREFERENCE else "two conditions"
        remedy = "Choose another outcome, or change the conditions."
        raise study.mistake(["plan", "outcome"], f"needs {needs}.", remedy)
