"""The plan as a whole, and its frozen copies in records/plans."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from esbi.analysis.plan.sources import Source
from esbi.core.errors import StudyError
from esbi.core.events import Mode, Version
from esbi.core.files import read_bytes, write_text
from esbi.core.protocol import Model, Question
from esbi.run.roster import RosterEntry
from esbi.study.analysis_settings import AnalysisSettings
from esbi.study.folder import Study
from esbi.study.plan_settings import ExclusionRules, PlanSettings


class Plan(Model):
    title: str
    book: str
    pages: int
    sources: list[Source]
    version: Version
    """What subjects are to meet."""
    questions: list[Question]
    """With their keys."""
    messages: dict[str, str]
    analysis: AnalysisSettings
    declared: PlanSettings


class FrozenPlan(NamedTuple):
    plan: Plan
    utc: str
    digest: str
    """SHA-256, of the plan and its date."""
    file: Path

    @property
    def document(self) -> Path:
        return self.file.with_suffix(".html")


def _digest(utc: str, plan: Any) -> str:
    text = json.dumps([utc, plan], sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _folder(study: Study) -> Path:
    return study.records_folder / "plans"


def frozen_at(study: Study, plan: Plan, utc: str) -> FrozenPlan:
    """Not yet stored."""
    digest = _digest(utc, plan.model_dump(mode="json"))
    return FrozenPlan(plan, utc, digest, _folder(study) / f"{utc[:10]}-{digest[:12]}.json")


def store(frozen: FrozenPlan) -> None:
    plan = frozen.plan.model_dump(mode="json")
    content = {"frozen": frozen.utc, "sha256": frozen.digest, "plan": plan}
    write_text(frozen.file, json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def _read(path: Path) -> FrozenPlan:
    remedy = "Restore it from a backup. If you move it away, the report no longer follows it."
    try:
        content = json.loads(read_bytes(path))
        utc, digest = content["frozen"], content["sha256"]
        if _digest(utc, content["plan"]) != digest:
            raise StudyError("This plan was edited after it was frozen.", remedy, path)
        return FrozenPlan(Plan.model_validate(content["plan"]), utc, digest, path)
    except (ValueError, KeyError, TypeError) as error:
        raise StudyError("This frozen plan is damaged.", remedy, path) from error


def frozen_plans(study: Study) -> list[FrozenPlan]:
    """Oldest first, and each once however many copies a sync client made."""
    found = map(_read, sorted(_folder(study).glob("[!.]*.json"), key=lambda f: -len(f.name)))
    return sorted({each.digest: each for each in found}.values(), key=lambda each: each.utc)


def runs_before(utc: str, runs: Sequence[RosterEntry]) -> int:
    """Of real subjects."""
    return sum(run.mode is Mode.REAL and run.stored.record.started < utc for run in runs)


def in_force(plans: Sequence[FrozenPlan], runs: Sequence[RosterEntry]) -> FrozenPlan | None:
    """The last that was frozen before any real run, or else the first.

    A later one never takes its place, since it could have been chosen to suit the results.
    """
    in_time = [plan for plan in plans if not runs_before(plan.utc, runs)]
    return in_time[-1] if in_time else next(iter(plans), None)


def declared(study: Study, followed: FrozenPlan | None) -> PlanSettings:
    return followed.plan.declared if followed else study.settings.plan


def rules_in_force(study: Study, runs: Sequence[RosterEntry]) -> ExclusionRules:
    return declared(study, in_force(frozen_plans(study), runs)).exclude
