"""AUTO as a term source: the headings, sub-entries and *see* references of our own index."""

from esbi.core.errors import StudyError
from esbi.terms.sources.as_printed import as_printed
from esbi.terms.sources.auto.entries import make_entries
from esbi.terms.sources.auto.entry import Entry, Range
from esbi.terms.sources.auto.model import shipped_model
from esbi.terms.sources.auto.printing import cited_rows
from esbi.terms.sources.auto.ranking import Ranking, describe
from esbi.terms.sources.interface import Job, Phrase

_ENGLISH = "the of and to is that"
"""About a fifth of English prose."""


def phrases(job: Job) -> list[Phrase]:
    described = describe(job.tagged)
    text = described.found.text
    prose = text.readable & text.spelled(str.isalpha)
    if prose.sum() > 100 and text.is_any(_ENGLISH)[prose].mean() < 0.03:
        problem = "AUTO indexes English only, and the book is in another language."
        raise StudyError(problem, "Take AUTO out of terms.sources.", job.folder / "study.toml")
    job.progress(f"Finding the {job.name} terms", 0.3)
    ranking = Ranking(described, shipped_model())
    entries = make_entries(ranking, job.settings.auto.headings, literals=False)
    rows = list(cited_rows(entries, job.tagged.book))
    located = [[pages.positions for pages in ranges] for _, ranges in rows]
    job.printed[job.name] = as_printed([row for row, _ in rows], located, job)
    headings = [phrase for entry in entries for phrase in _heading_phrases(entry)]
    subentries = [sub for entry in entries for sub in entry.subentries]
    return headings + [Phrase(sub.phrase, _places(sub.ranges)) for sub in subentries]


def _heading_phrases(entry: Entry) -> list[Phrase]:
    positions = _places(entry.all_ranges)
    names = entry.phrase.split() if entry.surname else []
    heading = Phrase(entry.phrase, positions, entry.spellings, entry.surname, names)
    return [heading, *(Phrase(alias, positions) for alias in entry.aliases)]


def _places(ranges: list[Range]) -> list[int]:
    return [place for found in ranges for place in found.positions]
