"""How much of a reference answer a text contains (Sarker, Mollá and Paris 2012).

A study needs only what is exported here, which imports nothing heavy.
"""

from esbi.coverage.terms import CoveredSpans, covered_spans, missing_words, term_coverage

__all__ = ["CoveredSpans", "covered_spans", "missing_words", "term_coverage"]
