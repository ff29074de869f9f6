"""Tagging a book, and all that is then known of its words."""

import hashlib
import json
import zipfile
from functools import cached_property
from pathlib import Path

import numpy as np

from esbi.core.book import Book
from esbi.core.files import replacing
from esbi.core.progress import Progress, silent
from esbi.nlp.concordance import Concordance
from esbi.nlp.sentences import TaggedSentences, join_compounds
from esbi.nlp.stream import WordStream
from esbi.nlp.tagger import run_pipeline
from esbi.nlp.tokens import Tokens
from esbi.nlp.wording import Wording

_CACHE_FORMAT = b"2"


class TaggedBook(TaggedSentences):
    english = True
    """Whether its pipeline is for English."""
    digest = ""
    """Stands for its text and its pipeline, if its tags are cached."""

    @cached_property
    def stream(self) -> WordStream:
        return WordStream(self)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self, self.stream, self.english)

    @cached_property
    def concordance(self) -> Concordance:
        return Concordance(self.stream, self.wording, self.memo)


def tag_book(
    book: Book, pipeline: Path, cache_folder: Path | None = None, progress: Progress = silent
) -> TaggedBook:
    """Tag with the pipeline that `ensure_pipeline` found. A cached result needs no spaCy."""
    cached = cache_folder and cache_folder / f"tags-{_digest(book, pipeline)}.npz"
    tokens = _load(cached) if cached else None
    if tokens is None:
        tokens = run_pipeline(book, pipeline, progress)
        if cached:
            with replacing(cached) as aside:
                np.savez(aside, starts=tokens.starts, ends=tokens.ends, tags=tokens.tags)
    tagged = TaggedBook(book, *join_compounds(book.text, tokens))
    tagged.english = json.loads((pipeline / "meta.json").read_bytes()).get("lang", "en") == "en"
    tagged.digest = cached.stem if cached else ""
    return tagged


def _digest(book: Book, pipeline: Path) -> str:
    digest = hashlib.sha256(_CACHE_FORMAT + (pipeline / "meta.json").read_bytes())
    digest.update(book.text.encode())
    digest.update(np.array([passage.start for passage in book.passages]).tobytes())
    return digest.hexdigest()[:20]


def _load(path: Path) -> Tokens | None:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Tokens(*(arrays[name] for name in Tokens._fields))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
