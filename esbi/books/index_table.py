"""An index as a table, with the columns heading, subheading, locators and see."""

import re
from collections.abc import Iterable

from esbi.core.book import IndexEntry


def index_as_tsv(entries: Iterable[IndexEntry]) -> str:
    rows = [("heading", "subheading", "locators", "see")]
    for entry in entries:
        locators = ", ".join(locator.text for locator in entry.locators if locator.text)
        also = f"also {_listed(entry.see_also)}" if entry.see_also else ""
        rows.append(
            (
                entry.heading,
                entry.subheading,
                locators,
                "; ".join(filter(None, (_listed(entry.see), also))),
            )
        )
    return "".join("\t".join(" ".join(cell.split()) for cell in row) + "\n" for row in rows)


def _listed(targets: tuple[str, ...]) -> str:
    return ("; " if any("," in target for target in targets) else ", ").join(targets)
