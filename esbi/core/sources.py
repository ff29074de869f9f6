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
        "human.source", "the book's own index", "Each entry as a phrase in natural order."
    ),
    "HS": BuiltInSource("head_sorting", "head sorting", "Noun phrases whose head noun recurs."),
    "TT": BuiltInSource(
        "technical", "technical terms", "Repeated phrases of adjectives and nouns."
    ),
    "AUTO": BuiltInSource(
        "auto.source",
        "ESBI's own indexer",
        "An automatic index of about the length of a printed one.",
    ),
    "VOC": BuiltInSource(
        "voc", "a controlled vocabulary", "Its concepts, wherever the book treats them."
    ),
}
