"""The registry of ESBI's own term sources. A new one needs its module and an entry here."""

from typing import NamedTuple


class BuiltInSource(NamedTuple):
    module: str
    """In `esbi.terms.sources`. Only a build loads it."""
    title: str
    """As it reads in the middle of a sentence."""
    meaning: str


BUILT_IN_SOURCES = {
    "HUM": BuiltInSource(
        "human.source", "the book's own index", "Each entry becomes a phrase in natural order."
    ),
    "HS": BuiltInSource(
        "head_sorting", "head sorting", "These are noun phrases that share a main noun."
    ),
    "TT": BuiltInSource(
        "technical", "technical terms", "These are repeated runs of adjectives and nouns."
    ),
    "AUTO": BuiltInSource(
        "auto.source",
        "ESBI's own indexer",
        "ESBI makes an index about as long as a printed one.",
    ),
    "VOC": BuiltInSource(
        "voc", "a controlled vocabulary", "ESBI finds the vocabulary's concepts in the book."
    ),
}
