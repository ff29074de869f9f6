"""Controlled vocabularies: concepts, their names and their hierarchy."""

from esbi.vocabulary.concepts import Concept, Vocabulary
from esbi.vocabulary.finder import Mention
from esbi.vocabulary.reading import read_vocabulary

__all__ = ["Concept", "Mention", "Vocabulary", "read_vocabulary"]
