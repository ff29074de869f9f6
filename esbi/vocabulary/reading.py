"""Choosing the reader for a vocabulary file."""

from pathlib import Path

from esbi.core.files import read_text
from esbi.vocabulary.hierarchy import Vocabulary
from esbi.vocabulary.obo import read_obo
from esbi.vocabulary.tables import has_header, read_code_paths, read_concept_table
from esbi.vocabulary.umls import read_umls


def read_vocabulary(path: Path) -> Vocabulary:
    """Read OBO, a table of concepts, a folder of UMLS RRF files or a file of code paths."""
    suffix = path.suffix.lower()
    if path.is_dir():
        concepts = read_umls(path)
    elif suffix == ".rrf":
        concepts = read_umls(path.parent)
    elif suffix in (".csv", ".tsv", ".xlsx"):
        concepts = read_concept_table(path)
    elif "[Term]" in (text := read_text(path)) or suffix == ".obo":
        concepts = read_obo(text, path)
    elif has_header(text):
        concepts = read_concept_table(path)
    else:
        concepts = read_code_paths(text, path)
    return Vocabulary(concepts, path)
