"""Taking from a phrase what would tell its source."""

import re
import unicodedata

_ARTICLE = re.compile(r"^(?:[Tt]he|THE|[Aa]n|a) (?=\w)")
_QUOTES = re.compile(r"[\"“”«»‘`]|(?<!\w)['’]|(?<![\ws])['’]|(?<=[^\Ws])['’](?!\w)")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_MARKUP = re.compile(r"(?<!\w)([_*]{1,2})([^\W_][^_*]*)\1(?!\w)")


def tidy(text: str) -> str:
    """Without the quotes, markup and leading article that only some sources would have."""
    if not text.replace(" ", "").isalnum():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        text = _MARKUP.sub(r"\2", _QUOTES.sub("", text)).strip().strip(",;:")
    return _ARTICLE.sub("", " ".join(text.split()))
