"""The tables that the models were fitted to, which are shared so that others can fit them again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from esbi.analysis.dictionary import TABLES, Column, Columns, TableSchema
from esbi.analysis.stats.choices import source_column
from esbi.study.plan_settings import MEASURES

_ROWS_AT_ONCE = 50_000
_KNOWN = {column.name: column for name in ("runs", "answers") for column in TABLES[name].columns}
_QUESTION = Column("question", "text", False, "The question's id; see questions.analysed_as.")
_CHOICES = {
    "choice": ("integer", "The same for the alternatives of one click."),
    "text": ("text", "The row's wording."),
    "head": ("boolean", "Whether it is a head row."),
    "chosen": ("boolean", "Whether it is the row that was clicked."),
    "position": ("number", "Log2 of its place, from 1, among the rows seen."),
    "exact_match": ("number", "1 if its content words are just those of the query."),
    "query_match": ("number", "The share of the query's content words that it holds."),
    "question_match": ("number", "1 if it holds another content word of the question."),
    "further_matches": ("number", "How many more of those it holds."),
    "words": ("number", "Its words, as parted by spaces."),
    "prepositions": ("number", "The prepositions among them."),
}

_OF_ATTEMPTS = {
    "correct": "1 if it was answered correctly, else 0; empty until every answer is graded.",
    "seconds_to_correct": "Its time, if it was answered correctly.",
    "gave_up": "1 if it was given up, else 0.",
    "answers": "A block's mean number of questions if it was answered, and 0 if not, even if it was"
    " never reached; so the mean is the number answered in a block.",
    "answered": "1 if it was answered, else 0; empty, like the rest, if its block ended first.",
    "seconds": "Its time, if it was answered.",
    "reached_answer": "1 if the answer was reached, else 0; see answers.reached_answer.",
    "searches": "Searches made; empty for a printed index.",
    "clicks": "Clicks on terms or links; empty for a search of the text.",
} | {name: _KNOWN[name].meaning for name in ("rating", "grade")}

ATTEMPTS = TableSchema(
    "One question of a finished block, as conditions are compared on it.",
    [
        *(_KNOWN[name] for name in ("run", "person", "condition")),
        _QUESTION,
        *(Column(name, "number", True, _OF_ATTEMPTS[name]) for name in MEASURES),
    ],
)
RATINGS = TableSchema(
    "One subject's response to a scale or a number, as conditions are compared on it.",
    [
        _KNOWN["person"],
        _KNOWN["condition"],
        Column("item", "text", False, "The questionnaire and the item's id, joined by a dot."),
        Column("value", "number", False, "The number, or the point of the scale, from 1."),
    ],
)


def choices_schema(sources: Sequence[str]) -> TableSchema:
    meaning = "Whether the term is in {}. A head row has the sources of its bare noun."
    return TableSchema(
        "One row that a subject could have clicked in a search result, as the choice model has it.",
        [
            *(_KNOWN[name] for name in ("person", "version", "condition")),
            _QUESTION,
            *(Column(name, kind, False, about) for name, (kind, about) in _CHOICES.items()),
            *(Column(source_column(s), "boolean", False, meaning.format(s)) for s in sources),
        ],
    )


def in_parts(table: pd.DataFrame) -> Iterator[Columns]:
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        values: Mapping[Any, Iterable[Any]] = (
            part.astype(object).where(part.notna(), None).to_dict("list")
        )
        yield values
