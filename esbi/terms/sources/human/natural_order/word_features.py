"""What the model is told of each word."""

import re
from collections.abc import Sequence

import numpy as np

from esbi.core.words import FUNCTION_WORDS, PREPOSITIONS, fold
from esbi.nlp.word_forms import WordForms
from esbi.terms.sources.auto.lexicon import by_column, word_senses, word_vectors
from esbi.terms.sources.human.natural_order.joins import LINKS_TO_ADD
from esbi.terms.sources.human.natural_order.usage import COLUMNS, INDEX_COLUMNS, Floats, UsageTable

_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"^[A-Z][a-z]", r"^[A-Z][A-Z]", r"^(?:[A-Z]\.-?)+$", r"^[A-Z][a-z]+\.$", r"[a-z][A-Z]",
        r"^\d+$", r"^\d{4}", r"\d", r"[_/\\.$*(<]\w|^--?\w|\(\)", r"\w-\w", r"-$", r"['’]s?$",
        r"^.{1,3}$", r"ing$", r"ed$", r"ly$", r"[^su]s$", r"(?:ion|ment|ure|sis|age)s?$",
        r"(?:ity|ness|[ae]nc[ey]|ism|th|ship)s?$", r"(?:er|or|ist|ian)s?$",
        r"(?:al|ic|ive|ous|ary|ory|ble|ful|less|ish|ar|ent|ant)$", r"(?:a|um|us|is|i|ae|æ)$",
    )
]  # fmt: skip
_LITTLE_WORDS = [
    *({link} for link in LINKS_TO_ADD),
    *({"the"}, {"a", "an"}, {"or"}, {"vs", "vs.", "v.", "versus"}, {"using"}, {"etc", "etc."}),
    *({"how", "why", "when", "where", "what", "whether"}, {"is", "are", "not", "may", "has"}),
    *(PREPOSITIONS, FUNCTION_WORDS),
]
_CATEGORIES = 29
_PRIOR_USES = 4
_FIRST_BEFORE, _FIRST_AFTER = (COLUMNS.index(f"{side} of") for side in ("before", "after"))


class WordFeatures:
    """A row for each word as printed. Row 0 stands for no word."""

    def __init__(
        self, words: Sequence[str], word_forms: WordForms, book: UsageTable, english: UsageTable
    ) -> None:
        words = ["", *sorted(set(words) - {""})]
        self.rows = {word: row for row, word in enumerate(words)}
        lower = [_known_form(word, book, english) for word in words]
        singulars = list(map(word_forms.singular, lower))
        own, general = book.of(lower), english.of(lower)
        rates = _rates(own, general)
        # A plural seldom modifies, and a rare one shows no prepositions, but its singular does.
        differs = np.array([a != b for a, b in zip(lower, singulars, strict=True)])[:, None]
        own_both, general_both = (
            own + differs * book.of(singulars),
            general + differs * english.of(singulars),
        )
        self.rates = _rates(own_both, general_both)
        """The share of the word's uses, in either number, that each of `COLUMNS` has."""
        folded = list(map(fold, lower))
        senses = by_column(word_senses(folded))
        vectors, pieces = word_vectors(list(map(fold, singulars)))
        self.shapes = np.array([[bool(s.search(word)) for s in _SHAPES] for word in words])
        columns = [
            np.sqrt(rates[:, 1:_FIRST_BEFORE]),
            np.sqrt(self.rates[:, 10:-INDEX_COLUMNS]),
            np.sqrt(general[:, 1:15] / (general[:, :1] + 1)),
            *(
                np.log1p(counts[:, [0, *range(-INDEX_COLUMNS, 0)]]) / 4
                for counts in (own_both, general_both)
            ),
            self.shapes,
            [[word.lower() in kind for kind in _LITTLE_WORDS] for word in words],
            np.eye(_CATEGORIES)[senses.pop("category").clip(max=_CATEGORIES - 1)][:, 3:] / 2,
            np.log1p(np.column_stack(list(senses.values())).astype(np.float32)).clip(max=2) / 2,
            pieces.clip(max=4)[:, None] / 4,
            vectors * 2,
        ]
        self.table: Floats = np.hstack(columns, dtype=np.float32)
        self.table[0] = 0

    def is_common(self, word: str) -> bool:
        """Whether it is known, and mostly no name."""
        rates = self.rates[self.rows.get(word, 0)]
        return word[0].isupper() and 2 * rates[COLUMNS.index("capital")] < rates[0]

    def before_links(self, rows: Sequence[int]) -> Floats:
        """How often each word is a modifier, and how often each of `LINKS_TO_ADD` follows it."""
        columns = [COLUMNS.index("modifier"), *range(_FIRST_BEFORE, _FIRST_AFTER)]
        return self.rates[rows][:, columns]

    def after_links(self, rows: Sequence[int]) -> Floats:
        columns = [COLUMNS.index("modified"), *range(_FIRST_AFTER, len(COLUMNS) - INDEX_COLUMNS)]
        return self.rates[rows][:, columns]


def _known_form(word: str, book: UsageTable, english: UsageTable) -> str:
    """In lower case; of a compound that neither table has, its last part."""
    word = re.sub(r"['’]s$", "", word.lower().strip("\"“”‘’',;:()"))
    known = word in book.rows or word in english.rows
    return word if known else re.split(r"[-/](?=.)", word)[-1].rstrip(".")


def _rates(own: Floats, general: Floats) -> Floats:
    """The book's own, drawn towards those of English where it has the word seldom."""
    prior = general / (general[:, :1] + 1)
    weight = np.minimum(general[:, :1], _PRIOR_USES + own[:, :1] / 2)
    return ((own + weight * prior) / (own[:, :1] + weight + 0.3)).clip(max=1)
