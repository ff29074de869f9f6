"""What a search means. Nothing that is typed is an operator."""

import re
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


def term_words(term: Term) -> list[str]:
    """The distinct words of all its forms."""
    return list(dict.fromkeys(pieces(" ".join([term.text, *term.forms]))))


class Query(NamedTuple):
    text: str
    substring: bool = False
    case_sensitive: bool = False

    def words(self) -> list[str]:
        """Each must be found in a term, in any of its forms."""
        found = pieces(self.text)
        return list(dict.fromkeys(found if self.case_sensitive else map(str.lower, found)))
