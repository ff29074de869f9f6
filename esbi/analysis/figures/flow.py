"""Who began, who was left out and why, and what those who remain met."""

from collections import Counter

from esbi.analysis.figures.values import Figures
from esbi.analysis.plan.rules import BY_RULE, SCREENED_OUT
from esbi.analysis.plan.sources import describe_sources
from esbi.analysis.pooling import Pooled
from esbi.analysis.selection import Selection

_FATES = {SCREENED_OUT: "Screened out"} | {
    reason: f"Excluded {reason[0].lower()}{reason[1:-1]}" for reason in BY_RULE.values()
}


def flow(data: Pooled, selection: Selection) -> Figures:
    """In runs. `lost` has those that left before the questions, and then those left out later."""
    runs = data.tables["runs"]
    fates = Counter(
        _FATES.get(entry.exclusion, "Excluded by the experimenter") for entry in selection.excluded
    )
    early = Counter({"Screened out": fates.pop("Screened out", 0)})
    fates["Withdrawn and erased"] = len(
        {r for ids in selection.roster.withdrawn.values() for r in ids}
    )
    fates["Of versions analysed apart, or unreadable"] = len(selection.runs) - len(runs)
    arms = {
        each.name: {"given": len(own), "finished": sum(own)}
        for each in data.protocol.conditions
        if (own := [block.finished for block in data.blocks if block.condition == each.name])
    }
    return {
        "began": len(runs) + early.total() + fates.total(),
        "lost": [dict(+early), dict(+fates)],
        "analysed": len(runs),
        "finished": runs["finished"].sum(),
        "conditions": arms,
    }


def design(data: Pooled) -> Figures:
    """Of the latest version, as the logs have it."""
    build, version = data.latest.build, data.latest.version
    return {
        "pages": len(build.book.printed_pages),
        "words": len(build.book.text.split()),
        "questions": len(version.questions),
        "sources": [each.model_dump() for each in describe_sources(data.latest.study, build)],
        "protocol": version.protocol.model_dump(),
        "front_ends": data.tables["runs"]["front_end"].value_counts().to_dict(),
    }
