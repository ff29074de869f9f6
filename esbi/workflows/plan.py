"""`esbi plan`: the study as one printable document, and freezing it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from esbi.analysis.destination import check_destination
from esbi.analysis.plan.frozen import (
    FrozenPlan,
    Plan,
    frozen_at,
    frozen_plans,
    in_force,
    runs_before,
    store,
)
from esbi.analysis.plan.soundness import require_sound_plan
from esbi.analysis.plan.sources import describe_sources, stray_notes
from esbi.analysis.report.plan_document import render_plan
from esbi.core.errors import StudyError
from esbi.core.files import write_text
from esbi.core.words import counted
from esbi.run.messages import Messages, require_known_messages
from esbi.run.readiness import require_current_build, require_printed_indexes, require_questions
from esbi.run.roster import read_roster
from esbi.run.version import make_version
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.study.plan_settings import outcomes
from esbi.study.record_files import locked, now


class WrittenPlan(NamedTuple):
    file: Path
    frozen: FrozenPlan | None
    """None for a draft."""
    notices: list[str]


def write_plan(study: Study, out: Path | None = None) -> WrittenPlan:
    """Today's plan. It is a draft unless it is the same as the last that was frozen."""
    out = _destination(study, out)
    plan, plans, runs = make_plan(study), frozen_plans(study), read_roster(study).runs
    frozen = plans[-1] if plans and plans[-1].plan == plan else None
    followed = in_force(plans, runs)
    notices = [*stray_notes(study), *(f"The plan has no {each}." for each in _lacking(plan))]
    if followed and followed != frozen:
        notices.append(
            f"The report follows the plan that was frozen on {followed.utc[:10]}, and lists what"
            f" differs from it. That plan is in {followed.document}."
        )
    earlier = runs_before(frozen.utc, runs) if frozen else 0
    if earlier:
        notices.append(f"It was frozen after {counted(earlier, 'real run')}, and says so.")
    write_text(out, render_plan(plan, frozen, earlier))
    return WrittenPlan(out, frozen, notices)


def freeze_plan(study: Study, out: Path | None = None) -> WrittenPlan:
    """Record today's plan, unless it is the last that was frozen."""
    out, plan = _destination(study, out), make_plan(study)
    if not plan.declared.outcome:
        problem = "A plan needs a primary outcome before it is frozen."
        known = ", ".join(outcomes(plan.version.protocol))
        remedy = (
            f'Choose one on the studio\'s Plan tab, or set outcome = "…" under [plan]: {known}.'
        )
        raise StudyError(problem, remedy, study.settings_file)
    with locked(study.records_folder):
        if plan not in [each.plan for each in frozen_plans(study)[-1:]]:
            frozen = frozen_at(study, plan, now())
            earlier = runs_before(frozen.utc, read_roster(study).runs)
            write_text(frozen.document, render_plan(plan, frozen, earlier))
            store(frozen)
    return write_plan(study, out)


def make_plan(study: Study) -> Plan:
    if study.pack_file.exists():
        remedy = "Use the study that it was packed from."
        raise StudyError("This is a station's copy, which has no plan.", remedy, study.folder)
    require_current_build(study)
    require_known_messages(study)
    require_sound_plan(study)
    settings, build, questions = study.settings, load_build(study).build, require_questions(study)
    require_printed_indexes(study, build)
    return Plan(
        title=study.title,
        book=build.book.title,
        pages=len(build.book.printed_pages),
        sources=describe_sources(study, build),
        version=make_version(settings.protocol, questions, build, settings.plan.front_end),
        questions=questions,
        messages=Messages(settings.protocol.messages).all,
        analysis=settings.analysis,
        declared=settings.plan,
    )


def _destination(study: Study, out: Path | None) -> Path:
    check_destination(study, out := out or study.folder / "plan.html")
    if out.suffix.lower() not in (".html", ".htm"):
        remedy = "End its name in .html. A browser prints it, or saves it as PDF."
        raise StudyError("The plan is a web page.", remedy, out)
    return out


def _lacking(plan: Plan) -> Iterator[str]:
    if not plan.declared.outcome:
        yield "primary outcome (`outcome` under [plan])"
    if not plan.declared.subjects:
        yield "planned size (`subjects` under [plan])"
