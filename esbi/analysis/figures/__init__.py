"""Every figure of the report, as plain values that are fit for JSON.

Where the data are too few, a test is `{"reason": …}` and a mean or a share is None.
"""

from importlib.metadata import version

from esbi.analysis.figures import behaviour, comparisons, model, paper
from esbi.analysis.figures.values import Figures, plain
from esbi.analysis.selection import Filters, select
from esbi.analysis.tables import Reader, VersionData
from esbi.core.progress import Progress, silent
from esbi.core.words import counted
from esbi.study.folder import Study

_TABLES = (
    *("runs", "answers", "searches", "clicks", "contexts", "pages"),
    *("questionnaires", "grades", "questions", "terms"),
)


def study_figures(
    study: Study, filters: Filters | None = None, progress: Progress = silent
) -> Figures:
    """Those of the version with the most runs (of equals, the latest); then `other_versions`."""
    selection = select(study, filters or Filters())
    reader = Reader(selection, progress)
    versions = [_version_figures(data, progress) for data in reader.versions(_TABLES)]
    versions.sort(key=lambda each: (-each["overview"]["runs"], -each["version"]["number"]))
    if len(versions) > 1:
        selection.notice(
            f"The runs are of {len(versions)} versions of the study, which are never pooled. The"
            f" main figures are those of version {versions[0]['version']['number']}, with"
            f" {counted(versions[0]['overview']['runs'], 'run')}; --version chooses another."
        )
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
        "notices": selection.notices,
        **main,
        "other_versions": others,
    }


def _version_figures(data: VersionData, progress: Progress) -> Figures:
    progress("Working out the results", 0)
    lookup, runs = data.lookup, data.tables["runs"]
    choices = data.choices()
    halves = comparisons.halves(data)
    figures = {
        "version": {
            "number": lookup.number,
            "id": runs["version_id"].iloc[0],
            "book": lookup.build.book.title,
            "first_run": runs["started"].min(),
            "last_run": runs["started"].max(),
        },
        "sources": lookup.build.sources,
        "simulated": bool((runs["mode"] == "simulated").any()),
        "overview": behaviour.overview(data),
        **model.choice_figures(data, choices, progress),
        "overlaps": paper.overlaps(data),
        "paper": paper.pools(data),
        "difficulty": paper.difficulty(data),
        "accuracy": paper.accuracy(data),
        "usefulness": behaviour.usefulness(data),
        "searches": behaviour.searches(data),
        "unread_answers": behaviour.unread_answers(data),
        "questions": behaviour.questions(data),
        "early_late": comparisons.early_late(data, halves, choices),
        "conditions": comparisons.conditions(data),
        "questionnaires": behaviour.questionnaires(data),
    }
    return plain(figures)
