"""Reading a corpus from its files."""

from collections.abc import Sequence
from pathlib import Path

from esbi.core.errors import DataError
from esbi.coverage.corpus import Corpus
from esbi.coverage.ebm import read_ebm
from esbi.coverage.jsonl import read_jsonl, read_summaries
from esbi.coverage.scores import check_reference


def read_corpus(
    paths: Sequence[Path],
    *,
    abstracts: Path | None = None,
    reference_field: str = "",
    summary_fields: Sequence[str] = (),
    summary_files: Sequence[Path] = (),
) -> Corpus:
    """One corpus from EBM XML or JSON Lines files, with any systems' summaries."""
    corpus = Corpus()
    for path in paths:
        if path.suffix.lower() == ".xml":
            read_ebm(path, corpus, abstracts)
        else:
            read_jsonl(path, corpus, reference_field, summary_fields)
    if not corpus.records:
        raise DataError("No answer has a text to score.", "Check that it is complete.", paths[0])
    for record in corpus.records:
        check_reference(record.reference, record.file, record.line)
    for name in summary_fields:
        if not any(name in record.summaries for record in corpus.records):
            raise DataError(f"No record has a text in “{name}”.", "Check --summary.", paths[0])
    for path in summary_files:
        read_summaries(path, corpus)
        if not any(path.stem in record.summaries for record in corpus.records):
            remedy = f"Use the corpus's ids, such as “{corpus.records[0].id}”."
            raise DataError("No summary has the id of an answer.", remedy, path)
    return corpus
