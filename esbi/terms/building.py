"""From a tagged book to the build that subjects meet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from esbi.core.build import Build, Term
from esbi.core.errors import StudyError
from esbi.core.printed import printed_from_stored
from esbi.core.progress import Progress, silent
from esbi.nlp.tagging import TaggedBook
from esbi.study.corrections import Correction
from esbi.study.term_settings import TermSettings
from esbi.terms.account import Account, Finding
from esbi.terms.correcting import correct
from esbi.terms.letter_case import capitalizes_every_word
from esbi.terms.merging import Pool, Prepared
from esbi.terms.review import chosen_wordings
from esbi.terms.sources.interface import Job, Phrase, load_source, source_inputs


def make_build(
    tagged: TaggedBook,
    settings: TermSettings,
    folder: Path,
    corrections: list[Correction],
    progress: Progress = silent,
) -> tuple[Build, Account]:
    book, sources = tagged.book, settings.all_sources
    account = Account(
        book.title,
        len(book.pages),
        bool(book.printed_pages),
        tagged.memo.kept("words", lambda: [len(book.text.split())])[0],
        len(book.index),
    )
    account.remarks += book.remarks
    account.audit = book.audit
    account.sources = dict.fromkeys(sources, 0)
    job = Job("", tagged, settings, folder, progress, account.remarks, account.findings)
    job = replace(job, rewordings=chosen_wordings(corrections))
    progress("Learning how the book spells", 0)
    pool = Pool(tagged)
    for name in sources:
        _gather(replace(job, name=name), pool)
    tagged.memo.forget_all_but(sources)
    if settings.contexts == "uniform":
        pool.place_uniformly(progress)
    correct(pool, tagged, corrections, account, job.reworded)
    terms = pool.terms(progress)
    if not terms:
        remedy = "Check that book.file is the whole book, and terms.sources."
        raise StudyError("No term with a context was found.", remedy, folder / "study.toml")
    _complete(account, pool, terms)
    doubted = {finding.term for finding in account.of_kind("doubtful")}
    unreviewed = [number for number, term in enumerate(terms) if term.text in doubted]
    return Build(book, tagged.sentences, sources, terms, unreviewed, job.printed), account


def _gather(job: Job, pool: Pool) -> None:
    """Pool one source's phrases, which are found anew only if something of its own has changed."""
    stage = f"Finding the {job.name} terms"
    job.progress(stage, 0)

    def find() -> list[object]:
        own = replace(job, remarks=[], findings=[], printed={}, reworded={})
        phrases = list(load_source(job.name, job.settings).phrases(own))
        telling = not capitalizes_every_word(phrases)
        prepared = pool.prepared(phrases, telling, job.memo, stage, job.progress)
        _place_doubts(own.findings, job.name, phrases, job.tagged)
        return [own.reworded, own.remarks, list(map(vars, own.findings)), own.printed, *prepared]

    def is_worded_alike(kept: Sequence[Any]) -> bool:
        return all(job.rewordings.get(entry, "") == text for entry, text in kept[0].items())

    inputs = source_inputs(job)
    reworded, remarks, findings, printed, *prepared = job.memo.kept(
        "phrases", find, inputs, is_worded_alike
    )
    job.reworded.update(reworded)
    job.remarks.extend(remarks)
    job.findings.extend(Finding(**finding) for finding in findings)
    job.printed.update(printed_from_stored(printed))
    pool.add(job.name, Prepared(*prepared))


def _place_doubts(
    findings: list[Finding], source: str, phrases: list[Phrase], tagged: TaggedBook
) -> None:
    """A reviewer reads a sentence of the entry itself, whatever its term is merged with."""
    by_entry = {phrase.entry: phrase for phrase in phrases}
    for at, finding in enumerate(findings):
        if finding.kind == "doubtful" and finding.source == source:
            text, contexts, *_ = by_entry[finding.entry]
            contexts = tagged.concordance.contexts([text]) if contexts is None else contexts
            findings[at] = replace(finding, place=next(map(int, contexts), None))


def _complete(account: Account, pool: Pool, terms: list[Term]) -> None:
    account.terms, account.heads = len(terms), len({term.head for term in terms})
    for term in terms:
        for source in term.ranks:
            account.sources[source] += 1
    account.remarks += [f"{name} gave no terms." for name, n in account.sources.items() if not n]
    reported = {"HUM", *(finding.source for finding in account.findings)}
    shown: dict[tuple[str, str], str] = {}
    for pooled in pool.gathered.values():
        for source, contexts in pooled.contexts.items():
            if contexts and not (source in reported and pooled.entries):
                continue
            entries = list(dict.fromkeys(pooled.entries.get(source, ())))
            text = pooled.listed_as or pool.text(pooled)
            shown.update(((source, entry), text) for entry in entries)
            if source == "HUM":
                account.printed_entries.setdefault(text, []).extend(entries)
            for entry in [] if contexts else entries or [""]:
                account.findings.append(Finding("unplaced", source, entry, text))
    # A source reports its own wording; the experimenter looks for the term as it is listed.
    findings = [
        replace(finding, term=shown.get((finding.source, finding.entry), finding.term))
        for finding in account.findings
        if finding.kind != "doubtful" or (finding.source, finding.entry) in shown
    ]
    account.findings[:] = sorted(findings, key=lambda finding: finding.confidence or 0)
