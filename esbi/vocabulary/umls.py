"""The user's own UMLS Metathesaurus, in Rich Release Format, read a line at a time."""

import sys
from collections.abc import Iterator
from pathlib import Path

from esbi.core.errors import DataError
from esbi.vocabulary.concept import Concept
from esbi.vocabulary.hierarchy import cycle_links

_NAMES, _TYPES, _RELATIONS = "MRCONSO.RRF", "MRSTY.RRF", "MRREL.RRF"
_COLUMN_COUNTS = {_NAMES: 18, _TYPES: 6, _RELATIONS: 16}
_SUPPRESSED = ("O", "E", "Y")


def read_umls(folder: Path) -> list[Concept]:
    """English names, with semantic types and parents where their files are there too."""
    if (folder / "META").is_dir():
        folder /= "META"
    files = {file.name.upper(): file for file in folder.iterdir()}
    if _NAMES not in files:
        remedy = "Name a vocabulary file, or the folder of a UMLS installation's RRF files."
        raise DataError(f"The folder has no {_NAMES}.", remedy, folder)
    names = _names(files[_NAMES])
    types = _types(files[_TYPES]) if _TYPES in files else {}
    parents = _parents(files[_RELATIONS], names) if _RELATIONS in files else {}
    return [
        Concept(id, its[0], its[1:], tuple(parents.get(id, ())), types.get(id, ()))
        for id, its in names.items()
    ]


def _names(path: Path) -> dict[str, tuple[str, ...]]:
    """Each concept's names, the preferred one first."""
    names: dict[str, list[str]] = {}
    for row in _rows(path):
        id, language, status, _, string_type, _, is_preferred = row[:7]
        name, suppress = row[14], row[16]
        if language == "ENG" and suppress not in _SUPPRESSED:
            its = names.setdefault(sys.intern(id), [])
            preferred = (status, string_type, is_preferred) == ("P", "PF", "Y")
            its.insert(0 if preferred else len(its), name)
    return {id: tuple(dict.fromkeys(its)) for id, its in names.items()}


def _types(path: Path) -> dict[str, tuple[str, ...]]:
    types: dict[str, tuple[str, ...]] = {}
    for id, _, _, name, *_ in _rows(path):
        types[id] = (*types.get(id, ()), sys.intern(name))
    return types


def _parents(path: Path, names: dict[str, tuple[str, ...]]) -> dict[str, dict[str, None]]:
    parents: dict[str, dict[str, None]] = {}
    for row in _rows(path):
        # A relation says what the second concept is to the first.
        first, relation, second, suppress = row[0], row[3], row[4], row[14]
        if relation in ("PAR", "CHD") and suppress not in _SUPPRESSED:
            child, parent = (first, second) if relation == "PAR" else (second, first)
            if child in names and parent in names:
                parents.setdefault(sys.intern(child), {})[sys.intern(parent)] = None
    # The sources that the UMLS joins disagree on what is under what, which no user can mend.
    for child, parent in [(trail[-1], parent) for trail, parent in cycle_links(parents)]:
        del parents[child][parent]
    return parents


def _rows(path: Path) -> Iterator[list[str]]:
    count = _COLUMN_COUNTS[path.name.upper()]
    remedy = "Install the file again from the UMLS."
    with path.open(encoding="utf-8-sig") as file:
        try:
            for number, line in enumerate(file, 1):
                row = line.split("|")
                if len(row) >= count:
                    yield row
                elif line.strip():
                    raise DataError(f"The row has under {count} columns.", remedy, path, number)
        except UnicodeDecodeError as error:
            raise DataError("The file is not UTF-8 text.", remedy, path) from error
