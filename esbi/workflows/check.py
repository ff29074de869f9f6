"""What would spoil a run, found before anyone is run."""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

from esbi.core.book import Book
from esbi.core.errors import EsbiError, explain
from esbi.core.events import Mode
from esbi.core.protocol import Question
from esbi.coverage import term_coverage
from esbi.log.station import station_log
from esbi.run.plan import plan_blocks
from esbi.run.readiness import REQUIREMENTS
from esbi.run.roster import read_roster
from esbi.run.version import make_version
from esbi.search.finder import TermFinder
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.study.questions import answer_pages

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
    plan_blocks(protocol, [question.id for question in questions], build.sources, "1")
    for source in build.sources:
        if not finder.offered([source]).any():
            yield Finding(False, f"The source {source} has no terms.")
    for condition in protocol.conditions:
        if not finder.offered(condition.sources).any():
            yield Finding(True, f"The condition “{condition.name}” has no terms to show.")
    if shutil.disk_usage(study.folder).free < _LEAST_FREE_BYTES:
        yield Finding(False, f"The disk has under {_LEAST_FREE_BYTES // 10**6} MB free.")
    if not study.pack_file.exists():
        unplaced = sum(found["kind"] == "unplaced" for found in built.account.get("findings", []))
        if unplaced:
            problem = f"Terms with no context are kept from subjects: {unplaced:,}."
            yield Finding(False, f"{problem} Place them in the studio, under Terms.")
        yield from (Finding(False, message) for message in _about_keys(questions, build.book))
    yield from _about_logs(study, make_version(protocol, questions, build).id)


def _about_keys(questions: list[Question], book: Book) -> Iterator[str]:
    for lacking, name, use in (
        ([q.id for q in questions if not q.answer], "reference answer", "grading"),
        ([q.id for q in questions if not q.pages], "answer pages", "telling useful clicks"),
    ):
        if lacking:
            which = "any question" if len(lacking) == len(questions) else ", ".join(lacking)
            yield f"No {name} for {which}: needed for {use}."
    for question in questions:
        pages, unknown = answer_pages(question, book)
        if unknown:
            yield f"Question {question.id}: the book has no page “{unknown[0]}”."
        elif pages:
            text = " ".join(book.text[slice(*book.page_span(page))] for page in pages)
            coverage = term_coverage(question.answer, text)
            if coverage is not None and coverage < _LEAST_COVERAGE:
                yield (
                    f"Question {question.id}: its pages ({question.pages}) cover only "
                    f"{coverage:.0%} of its reference answer. Check the pages."
                )


def _about_logs(study: Study, version: str) -> Iterator[Finding]:
    roster = read_roster(study)
    for failure in roster.failures:
        yield Finding(failure.file == station_log(study.logs_folder), str(failure))
    real = [entry for entry in roster.runs if entry.mode is Mode.REAL and not entry.exclusion]
    if real and version not in {entry.stored.record.version for entry in real}:
        problem = "The terms, questions or protocol have changed since the real runs so far."
        yield Finding(False, f"{problem} New runs will be analysed apart from those.")
    for subject in sorted({entry.stored.record.subject for entry in real if entry.shares_id}):
        yield Finding(False, f"Two people have the id “{subject}”. If they are one, link the runs.")
    for entry in roster.runs:
        if entry.stored.diverges:
            subject = entry.stored.record.subject
            yield Finding(False, f"Copies of the run of “{subject}” differ; the longest counts.")
