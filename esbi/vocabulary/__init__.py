"""Controlled vocabularies: concepts, their names and their hierarchy."""

from esbi.vocabulary.concept import Concept
from esbi.vocabulary.finder import Mention
from esbi.vocabulary.hierarchy import Vocabulary
from esbi.vocabulary.reading import read_vocabulary

__all__ = ["Concept", "Mention", "Vocabulary", "read_vocabulary"]
