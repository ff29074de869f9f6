"""Tokens and part-of-speech tags from a spaCy pipeline."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Book, Passage, Span
from esbi.core.errors import BookError, SetupError
from esbi.core.progress import Progress, silent
from esbi.core.words import WORD
from esbi.nlp import network
from esbi.nlp.pipeline import failure_to_load
from esbi.nlp.tokens import TAG_IDS, Tokens, expand

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

_FROM_UNIVERSAL = {
    "ADJ": "JJ", "ADP": "IN", "ADV": "RB", "AUX": "VB", "CCONJ": "CC", "DET": "DT", "NOUN": "NN",
    "NUM": "CD", "PRON": "PRP", "PROPN": "NNP", "PUNCT": ",", "SCONJ": "WRB", "VERB": "VB",
}  # fmt: skip
_UNUSED_COMPONENTS = ["parser", "senter", "ner", "lemmatizer"]
_LONGEST_STRETCH = 20_000
# spaCy's tokenizer takes time that grows with the square of a run without spaces.
_CHUNK = re.compile(r"\S{1,100}")
# spaCy leaves "tariff.—In" and "wars.[12" as one token each, and their words would be lost.
_GLUED = re.compile(r"--|[—\[]")
_GLUE = re.compile(r"-+|[—\[\]()\"“”‘,;:?!]|[.’'](?![^\W_])|(?<=-|—)'")
_CHECKED_PASSAGES = 12
_MOST_DIFFERING_TAGS = 0.005
_LANGUAGE_SAMPLE_PASSAGES = 500
_LANGUAGE_MIN_CHARACTERS = 300
_LANGUAGE_MIN_STOP_WORDS = 0.15


@lru_cache(maxsize=1)
def load_pipeline(pipeline: Path) -> tuple["Language", bool]:
    """With only the parts that tagging needs, and whether `network` can run it."""
    import spacy

    try:
        fast = network.fits(spacy.util.load_config(pipeline / "config.cfg"))
        nlp = spacy.load(pipeline, exclude=_UNUSED_COMPONENTS + ["attribute_ruler"] * fast)
    except (OSError, ValueError, KeyError, ImportError) as error:
        raise failure_to_load(pipeline, error) from error
    if isinstance(nlp.tokenizer, spacy.tokenizer.Tokenizer) and nlp.tokenizer.infix_finditer:
        own = nlp.tokenizer.infix_finditer
        nlp.tokenizer.infix_finditer = lambda run: (
            _GLUE.finditer(run) if _GLUED.search(run) else own(run)
        )
    return nlp, fast


def run_pipeline(book: Book, pipeline: Path, progress: Progress) -> Tokens:
    progress(network.STAGE, 0)
    nlp, fast = load_pipeline(pipeline)
    progress(network.STAGE, 0)
    _check_language(book, nlp)
    tag = tag_by_types if fast and _agrees_with_spacy(book, nlp) else tag_by_passages
    tokens = tag(book, nlp, progress)
    if len(tokens.tags) and not tokens.tags.any():
        remedy = "Set book.pipeline to one that has a tagger."
        raise SetupError("This pipeline gives no parts of speech.", remedy, pipeline)
    return tokens


def _agrees_with_spacy(book: Book, nlp: "Language") -> bool:
    """`network` reads spaCy's insides, which another release may change. Try it on a sample."""
    step = len(book.passages) // _CHECKED_PASSAGES + 1
    pieces = [book.text[p.start : min(p.end, p.start + 400)].strip() for p in book.passages[::step]]
    pieces = [" ".join(piece.split()) for piece in pieces]
    ends = np.cumsum([len(piece) + 1 for piece in pieces]).tolist()
    passages = [Passage(end - len(p) - 1, end - 1) for p, end in zip(pieces, ends, strict=True)]
    sample = Book("", "\n".join(pieces), passages)
    theirs = set(zip(*tag_by_passages(sample, nlp, silent), strict=True))
    try:
        ours = set(zip(*tag_by_types(sample, nlp, silent), strict=True))
    except (AttributeError, LookupError, TypeError, ValueError):
        return False
    # Rounding may turn a tag that the network itself finds a toss-up.
    return len(theirs - ours) <= _MOST_DIFFERING_TAGS * len(theirs)


def _check_language(book: Book, nlp: "Language") -> None:
    """About half of any text is its language's stop words, and under a tenth another's."""
    prose = [passage for passage in book.passages if passage.kind.yields_terms]
    step = len(prose) // _LANGUAGE_SAMPLE_PASSAGES + 1
    sample = " ".join(book.text[p.start : min(p.end, p.start + 2000)] for p in prose[::step])
    words = [word for word in WORD.findall(sample.lower()) if word.isalpha()]
    stop_words = nlp.Defaults.stop_words
    spaced = nlp.Defaults.writing_system["has_letters"]
    if len(sample) < _LANGUAGE_MIN_CHARACTERS or not stop_words or not spaced:
        return
    if sum(word in stop_words for word in words) < _LANGUAGE_MIN_STOP_WORDS * len(words):
        language = type(nlp).__name__
        raise BookError(
            f"The text is not {language} prose, and the study's spaCy pipeline is for {language}.",
            "Set book.pipeline in study.toml to a pipeline for the book's language, "
            "such as de_core_news_sm or fr_core_news_sm.",
        )


def tag_by_types(book: Book, nlp: "Language", progress: Progress) -> Tokens:
    """The same as `tag_by_passages`, tokenizing each distinct run between spaces only once."""
    model = network.Network(nlp)
    numbers: dict[str, int] = {}
    chunks = (
        (numbers.setdefault(chunk[0], len(numbers)), chunk.start())
        for chunk in _CHUNK.finditer(book.text)
    )
    kinds, chunk_starts = np.fromiter(chain.from_iterable(chunks), np.int64).reshape(-1, 2).T
    pieces = _tokenize(list(numbers), nlp, model.attributes, progress)
    offsets, lengths = pieces[:, :2].T.astype(np.int64)
    firsts = np.flatnonzero(offsets == 0)
    counts = np.diff(firsts, append=len(pieces))[kinds]
    rows = expand(firsts[kinds], counts)
    starts = np.repeat(chunk_starts, counts) + offsets[rows]
    passages = np.searchsorted([passage.start for passage in book.passages], starts, "right") - 1

    # No space follows a passage's last token, and the network may take that into account.
    lasts = np.flatnonzero(np.diff(passages, append=-1))
    unspaced = pieces[rows[lasts], 2:]
    unspaced[:, [name == "SPACY" for name in model.attributes]] = 0
    features, types = np.unique(np.vstack([pieces[:, 2:], unspaced]), axis=0, return_inverse=True)
    token_types = types.ravel()[rows]
    token_types[lasts] = types.ravel()[len(pieces) :]
    ours = np.array([TAG_IDS.get(label, 0) for label in model.labels], np.uint8)
    tags = ours[model.tag(features, token_types, passages, progress)]
    return Tokens(starts, starts + lengths[rows], tags)


def _tokenize(
    chunks: list[str], nlp: "Language", attributes: list[str], progress: Progress
) -> NDArray[np.uint64]:
    """A row for each token: its offset in its chunk, its length, and its attributes."""
    tables = []
    for at in range(0, len(chunks), 5000):
        progress(network.STAGE, 0)
        batch = chunks[at : at + 5000]
        table = nlp.tokenizer(" ".join(batch) + " ").to_array(["IDX", "LENGTH", *attributes])
        starts = np.cumsum([0, *(len(chunk) + 1 for chunk in batch)], dtype=np.uint64)
        table[:, 0] -= starts[np.searchsorted(starts, table[:, 0], "right") - 1]
        tables.append(table)
    return np.vstack(tables)


def tag_by_passages(book: Book, nlp: "Language", progress: Progress) -> Tokens:
    """Any pipeline, run as spaCy runs it."""
    stretches = list(_stretches(book))
    docs = nlp.pipe((book.text[start:end] for start, end in stretches), batch_size=32)
    rows = []
    for (start, end), doc in zip(stretches, docs, strict=True):
        rows += [
            (start + token.idx, start + token.idx + len(token), _tag_of(token))
            for token in doc
            if not token.is_space
        ]
        progress(network.STAGE, end / len(book.text))
    starts, ends, tags = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    return Tokens(starts, ends, tags.astype(np.uint8))


def _stretches(book: Book) -> Iterator[Span]:
    for start, end, *_ in book.passages:
        while end - start > _LONGEST_STRETCH:
            cut = book.text.rfind(" ", start + 1, start + _LONGEST_STRETCH)
            cut = cut if cut > 0 else start + _LONGEST_STRETCH
            yield Span(start, cut)
            start = cut
        yield Span(start, end)


def _tag_of(token: "Token") -> int:
    if token.lang_ == "en" and token.tag_ in TAG_IDS:
        return TAG_IDS[token.tag_]
    tag = _FROM_UNIVERSAL.get(token.pos_, "XX")
    return TAG_IDS[f"{tag}S" if tag[:2] == "NN" and "Number=Plur" in token.morph else tag]
