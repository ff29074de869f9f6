"""What a term source is."""

import importlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from esbi.core.memo import Memo, files_digest
from esbi.core.printed import PrintedIndexes
from esbi.core.progress import Progress, silent
from esbi.core.sources import BUILT_IN_SOURCES
from esbi.nlp.tagging import TaggedBook
from esbi.study.term_settings import TermSettings
from esbi.terms.account import Finding


class Phrase(NamedTuple):
    """One term of one source. Its letter case and number are settled when the sets are merged."""

    text: str
    contexts: Sequence[int] | None = None
    """Offsets into the book's text, in any order. None: wherever the book has the phrase."""
    forms: Sequence[str] = ()
    """Other wordings by which a search should find it."""
    head: str = ""
    """The word of `text` to list it under. Empty: found by the common rule."""
    names: Sequence[str] = ()
    """Words of `text` known to be someone's name, though the book has them as ordinary words."""
    entry: str = ""
    """The index entry or the list's line that it came from, for the build's account."""


@dataclass(frozen=True)
class Job:
    """All that a source is given."""

    name: str
    tagged: TaggedBook
    settings: TermSettings
    folder: Path
    """The study's; paths in the settings are relative to it."""
    progress: Progress = silent
    remarks: list[str] = field(default_factory=list)
    """A source adds to this what the build's account should say."""
    findings: list[Finding] = field(default_factory=list)
    """And to this the entries that need the experimenter's eye."""
    rewordings: Mapping[str, str] = field(default_factory=dict)
    """The experimenter's phrase for an entry, by its `entry_key`."""
    printed: PrintedIndexes = field(default_factory=dict)
    """A source that has an arrangement of its own, as an index has, puts it here."""
    reworded: dict[str, str] = field(default_factory=dict)
    """Each entry that was looked up in `rewordings`, with what was found or else ""."""

    @property
    def memo(self) -> Memo:
        return self.tagged.memo.within(self.name)


class Source(Protocol):
    """A module with this one function."""

    def phrases(self, job: Job) -> Iterable[Phrase]:
        """The source's terms, best first."""


def load_source(name: str, settings: TermSettings) -> Source:
    module = "lists" if name in settings.lists else BUILT_IN_SOURCES[name].module
    return importlib.import_module(f"{__package__}.{module}")


def source_inputs(job: Job) -> object:
    """All that a source may read, besides the book and the rewordings: settings, and its files."""
    settings = job.settings
    files = [settings.voc.vocabulary, settings.voc.model] if job.name == "VOC" else []
    files += [settings.lists.get(job.name, "")]
    paths = [job.folder / name.replace("\\", "/") for name in files if name]
    # The files of UMLS are read together, whichever is named.
    paths += [
        p
        for path in paths
        if path.suffix.lower() == ".rrf"
        for p in sorted(path.parent.glob("*.[Rr][Rr][Ff]"))
    ]
    return settings.model_dump(exclude={"sources", "contexts", "lists"}), files, files_digest(paths)
