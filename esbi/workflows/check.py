"""What would spoil a run, found before anyone is run."""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

from esbi.analysis.plan.soundness import plan_warnings
from esbi.books.audit.index import PageWords
from esbi.books.audit.lists import left_in_text
from esbi.books.audit.signs import SIGNS
from esbi.core.book import Book
from esbi.core.errors import EsbiError, explain
from esbi.core.protocol import Question
from esbi.core.words import counted
from esbi.coverage import term_coverage
from esbi.run.plan import plan_blocks
from esbi.run.readiness import (
    REQUIREMENTS,
    require_pictures,
    require_printed_indexes,
    unaccepted_findings,
)
from esbi.run.version import make_version
from esbi.search.finder import TermFinder
from esbi.study.builds import BuildFolder, load_build
from esbi.study.folder import Study
from esbi.study.questions import answer_pages, question_remarks, unknown_pages
from esbi.workflows.check_records import about_records

_LEAST_COVERAGE = 0.5
_LEAST_FREE_BYTES = 100_000_000


class Finding(NamedTuple):
    blocks: bool
    """A run cannot go ahead; otherwise this is a warning."""
    message: str


def check_study(study: Study) -> list[Finding]:
    """Those that block come first."""
    findings = _unmet(study)
    if not findings:
        try:
            findings = list(_inspect(study))
        except (EsbiError, OSError) as error:
            findings = [Finding(True, explain(error))]
    return sorted(findings, key=lambda finding: not finding.blocks)


def _unmet(study: Study) -> list[Finding]:
    findings = []
    for require in REQUIREMENTS:
        try:
            require(study)
        except (EsbiError, OSError) as error:
            findings.append(Finding(True, explain(error)))
    return findings


def _inspect(study: Study) -> Iterator[Finding]:
    built, protocol, questions = load_build(study), study.settings.protocol, study.questions()
    finder = TermFinder(built.build)
    build = finder.build
    require_pictures(study, build)
    require_printed_indexes(study, build)
    plan_blocks(protocol, [question.id for question in questions], build.sources, "1")
    for source in build.sources:
        if not finder.offered([source]).any():
            yield Finding(False, f"The source {source} has no terms.")
    for condition in protocol.conditions:
        if condition.sources and not finder.offered(condition.sources).any():
            yield Finding(True, f"The condition “{condition.name}” has no terms to show.")
    if shutil.disk_usage(study.folder).free < _LEAST_FREE_BYTES:
        yield Finding(False, f"The disk has under {_LEAST_FREE_BYTES // 10**6} MB free.")
    if not study.pack_file.exists():
        yield from _about_book(study, built)
        yield from (Finding(False, message) for message in plan_warnings(study))
        unplaced = sum(found["kind"] == "unplaced" for found in built.account.get("findings", []))
        if unplaced:
            problem = (
                f"Subjects will not see {counted(unplaced, 'term')} for which no context was found."
            )
            yield Finding(False, f"{problem} You can give pages on the studio's Terms page.")
        yield from (Finding(False, message) for message in _about_keys(questions, build.book))
    version = make_version(protocol, questions, build)
    yield from (Finding(*found) for found in about_records(study, version))


def _about_book(study: Study, built: BuildFolder) -> Iterator[Finding]:
    accepted = study.settings.book.accept
    for name in accepted:
        if name not in SIGNS:
            remedy = f"Choose from {', '.join(SIGNS)}."
            problem = f"names “{name}”, which is not one of ESBI's warnings."
            yield Finding(False, str(study.mistake(["book", "accept"], problem, remedy)))
    findings = unaccepted_findings(study)
    if "audit" not in built.account:
        # Subjects may have met a build from before the audit, so it is not stopped.
        book = built.build.book
        left = left_in_text(book, PageWords(book))
        findings = [found._replace(spoils=False) for found in left if found.sign not in accepted]
    for found in findings:
        accepting = f'To accept it as it is, add "{found.sign}" to book.accept in study.toml.'
        yield Finding(found.spoils, f"{found} {accepting}")
    yield from (Finding(False, remark) for remark in question_remarks(study.questions_file))


def _about_keys(questions: list[Question], book: Book) -> Iterator[str]:
    for lacking, name, use in (
        ([q.id for q in questions if not q.answer], "reference answer", "grade the answers"),
        (
            [q.id for q in questions if not (q.pages or q.passage)],
            "answer pages",
            "tell which clicks were useful",
        ),
    ):
        if lacking:
            which = "any question" if len(lacking) == len(questions) else ", ".join(lacking)
            yield f"No {name} for {which}. Without this, you cannot {use}."
    for question in questions:
        pages, _ = answer_pages(question, book)
        if unknown := unknown_pages(question, book):
            yield unknown
        elif pages:
            text = " ".join(map(book.page_text, pages))
            coverage = term_coverage(question.answer, text)
            if coverage is not None and coverage < _LEAST_COVERAGE:
                named = f"its pages ({question.pages})" if question.pages else "its passage's pages"
                yield (
                    f"Question {question.id}: {named} cover only "
                    f"{coverage:.0%} of its reference answer. Check the pages."
                )
