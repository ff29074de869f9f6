"""The [terms] table of study.toml."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from esbi.core.protocol import ANY_CASE, Model
from esbi.core.sources import BUILT_IN_SOURCES


class TechnicalTermSettings(Model):
    min_frequency: int = Field(default=2, ge=1)
    prepositions: list[str] = []


class AutoSettings(Model):
    headings: int = Field(default=0, ge=0)
    """0 for a length that suits the book."""


class VocabularySettings(Model):
    vocabulary: str = ""
    model: str = ""


class TermSettings(Model):
    sources: list[str] = ["HUM", "HS", "TT"]
    """Built-in sources. Every list in `lists` is a source too."""
    contexts: Annotated[Literal["own", "uniform"], ANY_CASE] = "own"
    lists: dict[str, str] = {}
    tt: TechnicalTermSettings = TechnicalTermSettings()
    auto: AutoSettings = AutoSettings()
    voc: VocabularySettings = VocabularySettings()

    @field_validator("sources")
    @classmethod
    def _in_capitals(cls, names: list[str]) -> list[str]:
        return [name.upper() if name.upper() in BUILT_IN_SOURCES else name for name in names]

    @field_validator("lists")
    @classmethod
    def _have_usable_names(cls, lists: dict[str, str]) -> dict[str, str]:
        for name in lists:
            if name.upper() in BUILT_IN_SOURCES or not re.fullmatch(r"\w[\w .-]*", name):
                rule = "of letters and digits, and not a built-in source's"
                raise ValueError(f"The list “{name}” needs another name, {rule}")
        return lists

    @model_validator(mode="after")
    def _sources_exist(self) -> Self:
        if not self.all_sources:
            raise ValueError("Name at least one source")
        for name in self.sources:
            if name not in BUILT_IN_SOURCES and name not in self.lists:
                known = ", ".join(BUILT_IN_SOURCES)
                raise ValueError(f"The source “{name}” is none of {known} and not in [terms.lists]")
        return self

    @property
    def all_sources(self) -> list[str]:
        return list(dict.fromkeys([*self.sources, *self.lists]))
