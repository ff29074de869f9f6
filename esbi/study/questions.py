"""The question file."""

import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from esbi.core.book import Book
from esbi.core.cells import typed_pages
from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.core.quotes import find_quote
from esbi.core.tables import Limit, Row, Table, read_table, write_table
from esbi.core.words import fold

_COLUMNS = {
    "id": ("question id", "qid", "no", "nr", "number", "question number", "question no"),
    "question": ("questions", "question text", "prompt"),
    "answer": ("answers", "reference answer", "correct answer", "model answer", "expected answer"),
    "pages": ("page", "page(s)", "answer pages", "answer page", "pp"),
    "difficulty": ("difficulty rating",),
    "seconds": ("time limit", "time limit (s)", "time limit (seconds)"),
    "set": ("question set",),
    "passage": ("answer passage", "quotation", "quote"),
}
_DIFFICULTY_WORDS = {
    "very easy": 1,
    "easy": 2,
    **dict.fromkeys(("medium", "moderate", "average"), 3),
    **dict.fromkeys(("hard", "difficult"), 4),
    **dict.fromkeys(("very hard", "very difficult"), 5),
}
_NO_VALUE = {"", "-", "–", "—", "na", "n/a", "#n/a", "none", "null", "nan"}
_LIMIT = Limit(rows=5000)
_LONGEST_LIKELY_LIMIT = 20 * 60
_PARTS = re.compile(r"\bparts?\b", re.IGNORECASE)
_NUMBER = r"(\d{1,6}(?:[.,]\d{1,2})?(?:e\+0\d)?)"


def _table(path: Path) -> Table:
    return read_table(path, _COLUMNS, ["question"], hidden_rows=False, limit=_LIMIT)


def question_remarks(path: Path) -> list[str]:
    """Which of a workbook's sheets holds the questions, and what was left out of it."""
    return [f"{path.name}: {remark}" for remark in _table(path).remarks]


def read_questions(path: Path) -> list[Question]:
    rows = _table(path).rows
    taken = {row["id"].casefold() for row in rows}
    lines: dict[str, int] = {}
    questions = []
    for number, row in enumerate(rows, 1):
        question_id = row["id"] or _free_id(number, taken)
        if not row["question"]:
            raise StudyError(
                "The question is empty.", "Write it, or delete the row.", path, row.line
            )
        if (first := lines.setdefault(question_id.casefold(), row.line)) != row.line:
            problem = f"The id “{question_id}” is already used on line {first}."
            raise StudyError(problem, "Give each question its own.", path, row.line)
        questions.append(
            Question(
                id=question_id,
                question=row["question"],
                answer=row["answer"],
                pages=_pages(row, path),
                difficulty=_difficulty(row, path),
                seconds=_seconds(row, path),
                set=row["set"],
                passage=row["passage"],
                extra={name: cell for name, cell in row.cells.items() if name not in _COLUMNS},
            )
        )
    return questions


def _free_id(number: int, taken: set[str]) -> str:
    while f"q{number}" in taken:
        number += 1
    taken.add(f"q{number}")
    return f"q{number}"


def _pages(row: Row, path: Path) -> str:
    if (pages := typed_pages(row["pages"])) is None:
        problem = f"A spreadsheet has turned a range of pages into the date “{row['pages']}”."
        remedy = "Format the column as text, and type the pages again."
        raise StudyError(problem, remedy, path, row.line)
    return pages


def _difficulty(row: Row, path: Path) -> float | None:
    text = " ".join(row["difficulty"].casefold().split())
    if text in _NO_VALUE or text in _DIFFICULTY_WORDS:
        return _DIFFICULTY_WORDS.get(text)
    if re.fullmatch(_NUMBER, text):
        return float(text.replace(",", "."))
    remedy = "Give a number from 1 (very easy) to 5, or easy, medium or hard."
    raise StudyError(f"“{row['difficulty']}” is not a difficulty.", remedy, path, row.line)


def _seconds(row: Row, path: Path) -> float | None:
    text = row["seconds"].casefold()
    if text in _NO_VALUE:
        return None
    if clock := re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?: am)?", text):
        first, second = int(clock[1]), int(clock[2])
        whole = 3600 * first + 60 * second + int(clock[3] or 0)
        # A spreadsheet takes "1:30" for an hour and a half, and may show it as "1:30:00".
        converted = clock[3] is None or (clock[3] == "00" and whole >= _LONGEST_LIKELY_LIMIT)
        return (60 * first + second if converted else whole) or None
    if amount := re.fullmatch(rf"{_NUMBER}\s*(s|secs?|seconds?|(min)(?:ute)?s?)?\.?", text):
        return float(amount[1].replace(",", ".")) * (60 if amount[3] else 1) or None
    remedy = "Give seconds, such as 90, or leave the cell empty."
    raise StudyError(f"“{row['seconds']}” is not a time limit.", remedy, path, row.line)


def write_questions(path: Path, questions: Sequence[Question]) -> None:
    """Save the questions, keeping the file's comments and the order of its columns."""
    old = _table(path) if path.exists() else Table([], [], [])
    cells = [question.model_dump() | question.extra for question in questions]
    optional = [name for name in ("seconds", "set", "passage") if any(row[name] for row in cells)]
    extra = [name for question in questions for name in question.extra]
    usual = ["id", "question", "answer", "pages", "difficulty"]
    header = list(dict.fromkeys([*old.columns, *usual, *optional, *extra]))
    rows = [[shown_cell(row.get(name)) for name in header] for row in cells]
    lines = [*old.comments, header, *rows]
    write_table(path, lines[0], lines[1:])


def shown_cell(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value or "")


def wording_key(text: str) -> str:
    """The same for two wordings that differ only in spaces, letter case or a final mark."""
    return "".join(fold(text).split()).rstrip("?.!")


def answer_pages(question: Question, book: Book) -> tuple[list[int], list[str]]:
    """The positions in `book.pages` that the question names, and what names no page."""
    named: dict[str, list[int]] = {}
    if question.passage:
        span = find_quote(book, question.passage)
        ends = (book.page_at(span.start), book.page_at(span.end - 1) + 1) if span else (0, 0)
        named[question.passage] = list(range(*ends))
    text = question.pages.casefold()
    # In a book that marks no pages a bare number is some printed copy's, and not ESBI's own.
    if not book.printed_pages and not _PARTS.search(text):
        labels, text = [], "" if question.passage else text
    else:
        labels = [page.label.casefold() for page in book.pages]
    text = re.sub(r"\b(?:pp?|pages?|parts?)\b\.?", " ", text)
    text = re.sub(r"\s*(?:[-–—]+|\bto\b)\s*", "-", text)
    for part in re.findall(r"(?:front )?[^\s,;&]+", text.replace(" and ", ",")):
        first, _, last = part.partition("-")
        if first.isdigit() and last.isdigit() and len(last) < len(first):
            last = first[: -len(last)] + last
        named[part] = []
        if first in labels and (last or first) in labels[(start := labels.index(first)) :]:
            end = labels.index(last or first, start) + 1
            # A very long printed page comes as several pages with one label.
            while labels[end : end + 1] == [labels[end - 1]]:
                end += 1
            named[part] += range(start, end)
    found = {page for pages in named.values() for page in pages}
    return sorted(found), [name for name, pages in named.items() if not pages]


def unknown_pages(question: Question, book: Book) -> str:
    """A sentence about what the question's `pages` name and the book lacks; empty if nothing."""
    problem = pages_problem(question, book)
    return problem and f"Question {question.id}: {problem[0].lower()}{problem[1:]}"


def pages_problem(question: Question, book: Book) -> str:
    _, unknown = answer_pages(question, book)
    if not unknown:
        return ""
    if unknown[0] == question.passage:
        start = shorten(question.passage, 60, placeholder="…")
        return f"The book does not have the passage “{start}”."
    if not book.printed_pages and not _PARTS.search(question.pages):
        return (
            f"The book's file marks no pages, so “{unknown[0]}” names nothing. Quote the answer"
            f" under “passage” instead, or write “part {unknown[0]}” for ESBI's own number."
        )
    return f"The book has no page “{unknown[0]}”."
