"""Searching the merged terms."""

from esbi.index.query import Query
from esbi.index.term_index import TermIndex, write_index

__all__ = ["Query", "TermIndex", "write_index"]
