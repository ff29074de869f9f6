"""How each source's terms were made, as a plan, a paper and a shared data set tell it."""

from pathlib import PureWindowsPath
from typing import Any

from esbi.books.fingerprint import is_current
from esbi.core.build import Build
from esbi.core.protocol import Model
from esbi.core.sources import BUILT_IN_SOURCES
from esbi.study.builds import load_build
from esbi.study.folder import Study

OWN_LIST = "a term list of the experimenter's"

_FILE_SETTINGS = ("vocabulary", "model")


class Source(Model):
    name: str
    title: str
    terms: int
    settings: dict[str, Any] = {}
    """Empty for a build that is not today's, whose settings are no longer known."""
    files: list[str] = []
    """Without their folders."""
    note: str = ""


def describe_sources(study: Study, build: Build) -> list[Source]:
    known = is_current(study) and load_build(study).build.id == build.id
    notes = {name.casefold(): note.strip() for name, note in study.settings.source_notes.items()}
    return [
        Source(
            name=name,
            title=BUILT_IN_SOURCES[name].title if name in BUILT_IN_SOURCES else OWN_LIST,
            terms=sum(name in term.ranks for term in build.terms),
            note=notes.get(name.casefold(), ""),
            **(_made_with(study, name) if known else {}),
        )
        for name in build.sources
    ]


def _made_with(study: Study, name: str) -> dict[str, Any]:
    terms = study.settings.terms
    table = getattr(terms, name.lower(), None) if name in BUILT_IN_SOURCES else None
    own = table.model_dump() if table else {}
    files = [own.pop(key, "") for key in _FILE_SETTINGS] + [terms.lists.get(name, "")]
    pipeline = PureWindowsPath(study.settings.book.pipeline).name
    return {
        "settings": {"pipeline": pipeline, "contexts": terms.contexts} | own,
        "files": [PureWindowsPath(file).name for file in files if file],
    }


def stray_notes(study: Study) -> list[str]:
    known = {name.casefold() for name in study.settings.terms.all_sources}
    return [
        f"Not used: the note for “{name}” in [source_notes], as there is no such source."
        for name, note in study.settings.source_notes.items()
        if name.casefold() not in known and note.strip()
    ]
