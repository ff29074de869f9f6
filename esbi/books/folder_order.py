"""The order of a folder's files: as their own links or contents give it."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice, takewhile

from esbi.books.formats.page_marks import ROMAN_VALUES
from esbi.books.paragraphs import Document, PageMark
from esbi.books.titles import title_key
from esbi.core.book import Kind

_OPENING_PARAGRAPHS = 12
_FRONT = re.compile(r"(?i)^(?:index\.\w+|[^/]*(?:front|title|cover)\w{0,6}\.\w+)$")


def in_book_order(
    parts: Mapping[str, Document], listings: Iterable[Document]
) -> dict[str, Document]:
    """`parts` come in the order of their names. `listings` are files that only list the others."""
    chains = _by_next_links(parts)
    names = _by_page_numbers(parts)
    if not names and not (chains and len(chains[0]) > 0.8 * len(parts)):
        names = _by_contents(parts, listings)
    if chains and len(chains[0]) > max(len(names) * 0.9, 1) and len(names) < len(parts):
        names = chains[0]
    if not names:
        return dict(parts)
    # A file that is not listed goes first if it is front matter, and else with its own chain.
    front = [name for name in parts if name not in names and _FRONT.search(name)]
    ordered = [*front, *names, *(name for chain in chains for name in chain), *parts]
    return {name: parts[name] for name in ordered}


def _by_next_links(parts: Mapping[str, Document]) -> list[list[str]]:
    """Each chain of links to the next file, the longest first."""
    following = {name: part.next_file for name, part in parts.items() if part.next_file in parts}
    chains = []
    reached = set(following.values())
    for name in [*(name for name in following if name not in reached), *following]:
        chain = [name]
        while chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        chains += [chain] * (len(chain) > 1)
    return sorted(chains, key=len, reverse=True)


def _by_page_numbers(parts: Mapping[str, Document]) -> list[str]:
    """If the numbers run on from file to file. Files with roman numbers come first."""
    firsts = {}
    for name, part in parts.items():
        labels = [m.label for p in part.paragraphs for m in p.pieces if isinstance(m, PageMark)]
        arabic = next((int(label) for label in labels if label.isdecimal()), 0)
        front = next((ROMAN_VALUES[label] for label in labels if label in ROMAN_VALUES), 0)
        firsts[name] = (front == 0, arabic, front, len(labels))
    # Files that were numbered apart all begin on page 1, and keep their order.
    if sum(first[1] > 1 for first in firsts.values()) < len(parts) / 2:
        return []
    return sorted(parts, key=firsts.__getitem__)


def _by_contents(parts: Mapping[str, Document], listings: Iterable[Document]) -> list[str]:
    """As the file that names most of the others has them, by links or by their first headings."""
    titles: dict[str, list[str]] = {}
    for name, part in parts.items():
        filled = list(islice((p for p in part.paragraphs if p.line), _OPENING_PARAGRAPHS))
        first = next((p for p in filled if p.kind is Kind.HEADING), filled[0] if filled else None)
        titles.setdefault(title_key(first.line) if first else "", []).append(name)
    best: list[str] = []
    for own, document in [*(("", listing) for listing in listings), *parts.items()]:
        if any(paragraph.in_index for paragraph in document.paragraphs) and not own.startswith(
            "index."
        ):
            continue
        lines = [
            *document.contents,
            *(
                line
                for p in document.paragraphs[:2000]
                for line in p.text.split("\n")
                if len(line) < 200
            ),
        ]
        by_title = (titles.get(title_key(line), []) for line in lines if line.strip())
        for names in (
            [link.partition("#")[0] for link in document.links],
            [found[0] for found in by_title if len(found) == 1],
        ):
            names = [name for name in dict.fromkeys([own, *names]) if name in parts]
            best = max(best, names, key=len)
    if len(best) < max(3, len(parts) / 2):
        return []
    # What the contents do not list, and comes before them by its name, is front matter.
    listed = set(best)
    return [*takewhile(lambda name: name not in listed, parts), *best]
