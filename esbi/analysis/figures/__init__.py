"""Every figure of the report, as plain values that are fit for JSON.

Where the data are too few, a test is `{"reason": …}` and a mean or a share is None.
"""

from importlib.metadata import version

import pandas as pd

from esbi.analysis.figures import (
    behaviour,
    comparisons,
    fairness,
    flow,
    model,
    paper,
    questionnaires,
)
from esbi.analysis.figures.outcomes import estimates, primary
from esbi.analysis.figures.plan import plan_figures
from esbi.analysis.figures.values import Figures, plain
from esbi.analysis.plan.sources import stray_notes
from esbi.analysis.pooling import Pooled
from esbi.analysis.selection import Filters, Selection, select
from esbi.analysis.tables import Reader
from esbi.core.progress import Progress, silent
from esbi.core.words import counted
from esbi.study.folder import Study

NO_CHANGE = "Nothing in the terms, questions or protocol; ESBI was upgraded."

_TOLD = 3
_TABLES = (
    *("runs", "answers", "searches", "clicks", "contexts", "pages"),
    *("text_searches", "links", "questionnaires", "grades", "questions", "terms"),
)


def study_figures(
    study: Study, filters: Filters | None = None, progress: Progress = silent
) -> Figures:
    """Those of the family of versions with the most runs; then `other_versions`, the rest."""
    selection = select(study, filters or Filters())
    reader = Reader(selection, progress)
    versions = [_pooled_figures(data, selection, progress) for data in reader.pooled(_TABLES)]
    versions.sort(key=lambda each: (-each["overview"]["runs"], -each["version"]["number"]))
    _notice_versions(versions, selection)
    main, *others = versions or [{"version": None, "preference": {}}]
    return {
        "title": study.title,
        "esbi": version("esbi"),
        "runs": reader.tally.runs,
        # By these a withdrawal finds the reports that may quote its subject.
        "run_ids": [entry.stored.record.id for entry in selection.runs],
        "filters": {
            name: getattr(selection, name)
            for name in ("include", "subjects", "questions", "conditions")
        },
        "notices": [*selection.notices, *stray_notes(study)],
        "plan": plan_figures(selection),
        **main,
        "other_versions": others,
    }


def _notice_versions(parts: list[Figures], selection: Selection) -> None:
    def named(part: Figures) -> str:
        numbers = [str(each["number"]) for each in part["versions"]]
        return f"version{'s' * (len(numbers) > 1)} {', '.join(numbers)}"

    for part in parts:
        if len(part["versions"]) > 1:
            changes = [text for each in part["versions"] for text in each["changes"]]
            more = f" The report has {len(changes) - _TOLD} more." * (len(changes) > _TOLD)
            selection.notice(
                f"Analysed together, as they have the same book, sources and conditions:"
                f" {named(part)}. What differed: {' '.join(changes[:_TOLD]) or NO_CHANGE}{more}"
            )
    rewordings = (each for family in selection.grouped.families for each in family.rewordings)
    if undecided := dict.fromkeys(each.question for each in rewordings if not each.decided):
        selection.notice(
            f"Reworded between versions: {', '.join(undecided)}. Say whether each is still the same"
            " question, with `esbi versions` or “Review changes” on the studio's Results page."
        )
    if len(parts) > 1:
        why = dict.fromkeys(family.apart for family in selection.grouped.families if family.apart)
        selection.notice(
            f"Analysed apart, as they have {' or '.join(why)}: {'; '.join(map(named, parts))}. The"
            f" main figures are those of {named(parts[0])}, with"
            f" {counted(parts[0]['overview']['runs'], 'run')}; --version chooses others."
        )


def _versions(data: Pooled, selection: Selection) -> list[Figures]:
    changes = selection.grouped.differences(data.family)
    return [
        {
            "number": lookup.number,
            "id": lookup.id,
            "book": lookup.build.book.title,
            "runs": len(runs),
            "first_run": runs["started"].min(),
            "last_run": runs["started"].max(),
            "changes": changes.get(lookup.number, []),
        }
        for lookup, runs in ((each.lookup, each.tables["runs"]) for each in data.versions)
    ]


def _unreviewed(data: Pooled) -> Figures | None:
    """Terms are numbered within a build, so this is of the runs that met the latest."""
    build = data.latest.build
    clicks = (v.tables["clicks"]["term"] for v in data.versions if v.lookup.build.id == build.id)
    return fairness.unreviewed(build, pd.concat(clicks))


def _pooled_figures(data: Pooled, selection: Selection, progress: Progress) -> Figures:
    progress("Working out the results", 0)
    runs, choices, versions = data.tables["runs"], data.choices(), _versions(data, selection)
    figures = {
        "version": {name: versions[-1][name] for name in ("number", "id", "book")}
        | {"first_run": runs["started"].min(), "last_run": runs["started"].max()},
        "versions": versions,
        "sources": data.sources,
        "simulated": bool((runs["mode"] == "simulated").any()),
        "overview": behaviour.overview(data),
        **model.choice_figures(data, choices, progress),
        "overlaps": paper.overlaps(data),
        "unreviewed": _unreviewed(data),
        "form_guesses": fairness.form_guesses(data.latest.build),
        "paper": paper.pools(data),
        "difficulty": paper.difficulty(data),
        "accuracy": paper.accuracy(data),
        "usefulness": behaviour.usefulness(data),
        "searches": behaviour.searches(data),
        "unread_answers": behaviour.unread_answers(data),
        "questions": behaviour.questions(data),
        "early_late": comparisons.early_late(data, choices),
        "conditions": comparisons.conditions(data),
        "front_ends": comparisons.front_ends(data, choices),
        "flagged": behaviour.flagged(data),
        "questionnaires": questionnaires.questionnaires(data),
        "flow": flow.flow(data, selection),
        "design": flow.design(data),
    }
    figures = plain(figures)
    return figures | {"primary": primary(estimates(figures), selection.declared, data.protocol)}
