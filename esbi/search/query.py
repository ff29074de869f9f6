"""What a search means. Nothing that is typed is an operator."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from esbi.core.build import Term
from esbi.core.words import unaccented

# People type quotes and question marks round their words, and hyphenate as they please.
_EDGES = "\"'«»„,;:?!.()[]"
_SEPARATOR = re.compile(r"\s+|(?<=\w)(?:-+|/|,)(?=\w)")


def pieces(text: str) -> list[str]:
    """The words of a term or a query, with signs such as those of C++ left on."""
    parts = filter(None, _SEPARATOR.split(unaccented(text)))
    return [part.strip(_EDGES) or part for part in parts]


def document(text: str, forms: Sequence[str]) -> str:
    """A term in all its forms, as a search looks through it."""
    return " ".join([text, *forms]) if forms else text


def distinct_pieces(text: str) -> list[str]:
    return list(dict.fromkeys(pieces(text)))


def term_words(term: Term) -> list[str]:
    return distinct_pieces(document(term.text, term.forms))


class Query(NamedTuple):
    text: str
    substring: bool = False
    case_sensitive: bool = False

    def words(self) -> list[str]:
        """Each must be found in a term, in any of its forms."""
        found = pieces(self.text)
        return list(dict.fromkeys(found if self.case_sensitive else map(str.lower, found)))
