"""Scoring each source of a built study against the book's human index."""

from dataclasses import dataclass

from esbi.books.cache import study_book
from esbi.books.fingerprint import book_digest
from esbi.core.errors import StudyError
from esbi.core.progress import Progress, silent
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.terms.evaluation import Agreement, Evaluation, HumanIndex, evaluate_source

_EXAMPLES = 8


@dataclass(frozen=True)
class Scores:
    headings: int
    entries: int
    topics: int
    sources: list[Evaluation]

    def to_dict(self) -> dict[str, object]:
        return {
            "index": {"headings": self.headings, "entries": self.entries, "topics": self.topics},
            "sources": {scores.source: scores.to_dict() for scores in self.sources},
        }

    def summary(self, full: bool = False) -> str:
        """A table, then what each source missed: all of it if `full`, else a sample."""
        width = max(len(name) for name in ("Source", *(scores.source for scores in self.sources)))
        groups = "".join(f"{name:^18}" for name in ("All: headings", "All: entries", "Locators"))
        lines = [
            f"The human index has {self.headings:,} headings and {self.entries:,} entries.",
            "",
            f"{'':{width + 20}}{groups}".rstrip(),
            f"{'Source':{width}}   Terms  Heading F1{'     P     R    F1' * 3}  Words  Prep.",
        ]
        lines += [
            f"{s.source:{width}} {s.terms:7,} {s.heading_f1:11.3f}"
            + "".join(map(_cells, (s.headings, s.entries, s.locators)))
            + f" {s.mean_words:6.2f} {s.with_preposition:6.1%}"
            for s in self.sources
        ]
        lines += [
            "",
            f"Heading F1: a source's best {self.headings:,} terms against the headings.",
            "All: every term of the source. Locators: the pages of the headings that it shares.",
            "Words: a term's mean length. Prep.: the terms with a preposition.",
        ]
        lines += [
            "",
            f"{'':{width + 11}}{'Entries with pages':>20}",
            f"{'Source':{width}}  Topics F1       P     R    F1",
            *(
                f"{s.source:{width}} {s.topics_f1:10.3f}  {_cells(s.entries_with_pages)}"
                for s in self.sources
            ),
            "",
            f"Topics F1: a source's best {self.topics:,} terms against the headings,"
            " each cut at its first comma.",
            "Entries with pages: each locator of each term against those of nearly the same entry.",
        ]
        for scores in self.sources:
            for kind, missed in (
                ("headings", scores.missed_headings),
                ("sub-entries", scores.missed_entries),
            ):
                shown = missed if full else missed[:: len(missed) // _EXAMPLES + 1]
                if missed:
                    among = ", among them" if len(shown) < len(missed) else ""
                    lines += ["", f"{scores.source} missed {len(missed):,} of the {kind}{among}:"]
                    lines += [f"  {text}" for text in shown]
        return "\n".join(lines)


def _cells(found: Agreement | None) -> str:
    if found is None:
        return f"{'-':>6}" * 3
    return f"{found.precision:6.2f}{found.recall:6.2f}{found.f1:6.2f}"


def evaluate_study(study: Study, progress: Progress = silent) -> Scores:
    build = load_build(study).build
    study.require_build_inputs()
    book = study_book(study, book_digest(study), progress)
    if book.text != build.book.text:
        remedy = f'Run `esbi build "{study.folder}"`.'
        raise StudyError("The book has changed since the study was built.", remedy, study.folder)
    index = HumanIndex(book)
    if not index.headings:
        remedy = "Give the index as a file, with book.index."
        raise study.mistake(["book", "file"], "has no index to score the terms against.", remedy)
    sources = [evaluate_source(build, source, index) for source in build.sources]
    return Scores(len(index.headings), len(index.entries), index.topics, sources)
