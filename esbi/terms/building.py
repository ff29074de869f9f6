"""From a tagged book to the build that subjects meet."""

from dataclasses import replace
from pathlib import Path

from esbi.core.build import Build, Term
from esbi.core.errors import StudyError
from esbi.core.progress import Progress, reporting, silent
from esbi.nlp.tagging import TaggedBook
from esbi.study.corrections import Correction
from esbi.study.term_settings import TermSettings
from esbi.terms.account import Account, Finding
from esbi.terms.correcting import correct
from esbi.terms.letter_case import capitalizes_every_word
from esbi.terms.merging import Pool
from esbi.terms.review import chosen_wordings
from esbi.terms.sources.interface import Job, Phrase, load_source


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
        len(book.text.split()),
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
        stage = f"Finding the {name} terms"
        progress(stage, 0)
        phrases = list(load_source(name, settings).phrases(replace(job, name=name)))
        pool.add(name, reporting(phrases, stage, progress), not capitalizes_every_word(phrases))
        _place_doubts(account.findings, name, phrases, tagged)
    if settings.contexts == "uniform":
        pool.place_uniformly(progress)
    correct(pool, tagged, corrections, account)
    terms = pool.terms(progress)
    if not terms:
        remedy = "Check that book.file is the whole book, and terms.sources."
        raise StudyError("No term with a context was found.", remedy, folder / "study.toml")
    _complete(account, pool, terms)
    doubted = {finding.term for finding in account.of_kind("doubtful")}
    unreviewed = [number for number, term in enumerate(terms) if term.text in doubted]
    return Build(book, tagged.sentences, sources, terms, unreviewed, job.printed), account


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
    shown: dict[tuple[str, str], str] = {}
    for pooled in pool.gathered.values():
        for source, contexts in pooled.contexts.items():
            if contexts and not pooled.entries:
                continue
            text = pooled.listed_as or pool.text(pooled)
            entries = list(dict.fromkeys(entry for name, entry in pooled.entries if name == source))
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
