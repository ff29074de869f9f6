"""OBO ontologies. A term's type is its namespace."""

import re
from collections.abc import Iterator
from pathlib import Path

from esbi.core.errors import DataError
from esbi.vocabulary.concept import Concept

_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_DEFAULT_TYPE = "default-namespace"
_ESCAPE = re.compile(r"\\(.)")


def read_obo(text: str, path: Path) -> list[Concept]:
    from obonet.read import get_sections

    def lines() -> Iterator[str]:
        # obonet wants a header, and blank lines before stanzas and nowhere else; OBO does not.
        yield "format-version: 1.2"
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line.startswith("["):
                yield ""
            elif ":" not in line[1:] and line[:1] not in ("", "!"):
                raise DataError("This is not an OBO line.", "Write “tag: value”.", path, number)
            if line:
                yield line

    _, terms, _, header = get_sections(lines())
    for number, term in enumerate(terms, 1):
        if not term.get("id"):
            name = term.get("name", "unnamed")
            raise DataError(f"Term number {number} ({name}) has no id.", "Give it one.", path)
    live = [term for term in terms if term.get("is_obsolete") != "true"]
    ids = {term["id"] for term in live}
    return [
        Concept(
            term["id"],
            _unescaped(term.get("name", "")),
            tuple(_synonyms(term.get("synonym", []) + term.get("exact_synonym", []))),
            # A parent may be obsolete, or belong to an ontology that this one imports.
            tuple(dict.fromkeys(parent for parent in term.get("is_a", []) if parent in ids)),
            (term["namespace"],) if "namespace" in term else tuple(header.get(_DEFAULT_TYPE, ())),
        )
        for term in live
    ]


def _synonyms(values: list[str]) -> Iterator[str]:
    for value in values:
        if (match := _SYNONYM.match(value)) and match[2] != "BROAD":
            yield _unescaped(match[1])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: " " if match[1] in "ntW" else match[1], text)
