"""A study ten times the usual size: two million words, and over 100,000 terms."""

import csv
import re
from collections import Counter
from itertools import cycle
from pathlib import Path

from esbi.core.tables import write_table
from esbi.core.words import FUNCTION_WORDS
from esbi.study.folder import Study
from esbi.workflows.new import new_study

QUESTIONS = Path(__file__).parents[1] / "woodworth" / "questions.csv"

_WORDS = 2_000_000
_LISTED_TERMS = 60_000


def tenfold_study(books: Path, scratch: Path) -> Study:
    """The real books joined, and begun again until there are enough words; their indexes too.

    Those give too few terms, so the commonest pairs of words are added as a term list.
    """
    text = "\n\n".join(path.read_text("utf-8") for path in sorted(books.glob("*/text.txt")))
    words = 0
    with (scratch / "tenfold.txt").open("w", encoding="utf-8") as book:
        for paragraph in cycle(text.split("\n\n")):
            book.write(f"{paragraph}\n\n")
            if (words := words + len(paragraph.split())) >= _WORDS:
                break
    entries = []
    for index in sorted(books.glob("*/index.tsv")):
        with index.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            entries += [(row["heading"], row["subheading"], row["see"]) for row in rows]
    write_table(scratch / "index.csv", ["heading", "subheading", "see"], entries)
    study = new_study(
        scratch / "tenfold", scratch / "tenfold.txt", scratch / "index.csv", QUESTIONS
    )
    pairs = Counter(re.findall(r"(?=\b([a-z]{3,} [a-z]{3,})\b)", text))
    listed = [pair for pair, _ in pairs.most_common() if FUNCTION_WORDS.isdisjoint(pair.split())]
    study.path("pairs.txt").write_text("\n".join(listed[:_LISTED_TERMS]), "utf-8")
    terms = study.settings.terms.model_copy(update={"lists": {"PAIRS": "pairs.txt"}})
    return study.saved_with(study.settings.model_copy(update={"terms": terms}))
