"""From a user's files to documents with known codes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from esbi.coding.documents import Document
from esbi.coding.files import Spelling, read_annotations, some_of
from esbi.core.errors import DataError
from esbi.vocabulary import Concept, Vocabulary


class TrainingCodes(NamedTuple):
    codes: list[list[str]]
    """For each document."""
    vocabulary: Vocabulary
    skipped: list[str]


def training_codes(
    documents: Sequence[Document],
    codes_file: Path | None = None,
    vocabulary: Vocabulary | None = None,
    skip_unknown: bool = False,
) -> TrainingCodes:
    """The documents' codes, from the file or else their own. Without a vocabulary they are flat."""
    codes = [document.codes for document in documents]
    if codes_file:
        spelt = Spelling(document.id for document in documents)
        by_id = {spelt(id): its for id, its in read_annotations(codes_file).items()}
        codes = [by_id.get(document.id, []) for document in documents]
    used = dict.fromkeys(code for its in codes for code in its)
    if not used:
        remedy = "Give each its “codes”, or name with --codes a file that has the same ids."
        raise DataError(
            "None of the documents has a code.", remedy, codes_file or documents[0].file
        )
    vocabulary = vocabulary or Vocabulary(map(Concept, used))
    spelt = Spelling(vocabulary)
    unknown = [code for code in used if spelt(code) not in vocabulary]
    if unknown and (not skip_unknown or len(unknown) == len(used)):
        first = next(d for d, its in zip(documents, codes, strict=True) if unknown[0] in its)
        raise DataError(
            f"The vocabulary lacks the code {some_of(unknown)}, first met in document {first.id}.",
            "Correct the code, add it to the vocabulary, or train with --skip-unknown.",
            *((codes_file, None) if codes_file else (first.file, first.line)),
        )
    known = [[code for code in map(spelt, its) if code in vocabulary] for its in codes]
    return TrainingCodes(known, vocabulary, unknown)
