"""The catalogue of every word that subjects see, which a study may reword or translate."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from functools import cache

from esbi.core.files import resource
from esbi.study.folder import Study

_BLANK = re.compile(r"\{(\w+)\}")


def catalogue_text() -> str:
    return resource("texts", "messages.toml").read_text("utf-8")


@cache
def _catalogue() -> dict[str, str]:
    return tomllib.loads(catalogue_text())


class Messages:
    def __init__(self, own: Mapping[str, str]) -> None:
        self._texts = _catalogue() | dict(own)

    @property
    def all(self) -> dict[str, str]:
        return dict(self._texts)

    def __call__(self, key: str, /, **values: object) -> str:
        """The message with its blanks filled in. Any other brace is only text."""
        if values.get("count") == "1" and f"{key}_one" in self._texts:
            key += "_one"
        text = self._texts[key]
        return (
            _BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), text) if values else text
        )

    def counted(self, key: str, count: int, **values: object) -> str:
        return self(key, count=f"{count:,}", **values)

    def duration(self, seconds: float) -> str:
        in_minutes = seconds % 60 == 0 or seconds > 180
        amount = round(seconds / 60 if in_minutes else seconds, 1)
        return self("minutes" if in_minutes else "seconds", count=f"{amount:g}")


def require_known_messages(study: Study) -> None:
    catalogue = _catalogue()
    for key, text in study.settings.protocol.messages.items():
        where = ["protocol", "messages", key]
        if key not in catalogue:
            close = difflib.get_close_matches(key.lower(), catalogue, 1)
            remedy = f"Did you mean “{close[0]}”?" if close else "`esbi messages` lists them."
            raise study.mistake(where, "is not one of ESBI's messages.", remedy)
        known = _BLANK.findall(catalogue[key.removesuffix("_one")])
        if strange := [name for name in _BLANK.findall(text) if name not in known]:
            usable = ", ".join(f"{{{name}}}" for name in dict.fromkeys(known))
            remedy = f"This message can use {usable}." if known else "This message has no blanks."
            raise study.mistake(where, f"has {{{strange[0]}}}, which ESBI cannot fill in.", remedy)
        if not text.strip():
            raise study.mistake(where, "is empty.", "Write it, or remove the line.")
