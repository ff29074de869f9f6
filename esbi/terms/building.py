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
from esbi.terms.correcting import correct, rewordings
from esbi.terms.merging import Pool
from esbi.terms.sources.interface import Job, load_source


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
    job = replace(job, rewordings=rewordings(tagged, corrections))
    progress("Learning how the book spells", 0)
    pool = Pool(tagged)
    for name in sources:
        stage = f"Finding the {name} terms"
        progress(stage, 0)
        phrases = list(load_source(name, settings).phrases(replace(job, name=name)))
        pool.add(name, reporting(phrases, stage, progress))
    if settings.contexts == "uniform":
        pool.place_uniformly(progress)
    correct(pool, tagged, corrections, account)
    terms = pool.terms(progress)
    if not terms:
        remedy = "Check that book.file is the whole book, and terms.sources."
        raise StudyError("No term with a context was found.", remedy, folder / "study.toml")
    _complete(account, pool, terms)
    return Build(book, tagged.sentences, sources, terms), account


def _complete(account: Account, pool: Pool, terms: list[Term]) -> None:
    account.terms, account.heads = len(terms), len({term.head for term in terms})
    for term in terms:
        for source in term.ranks:
            account.sources[source] += 1
    account.remarks += [f"{name} gave no terms." for name, n in account.sources.items() if not n]
    shown: dict[str, str] = {}
    for pooled in pool.gathered.values():
        for source, contexts in pooled.contexts.items():
            entries = list(dict.fromkeys(entry for name, entry in pooled.entries if name == source))
            if source == "HUM":
                account.printed_entries[pool.text(pooled)] = entries
                shown.update(dict.fromkeys(entries, pool.text(pooled)))
            for entry in [] if contexts else entries or [""]:
                account.findings.append(Finding("unplaced", source, entry, pool.text(pooled)))
    # A source reports its own wording; the experimenter looks for the term as it is listed.
    account.findings[:] = [
        replace(finding, term=shown.get(finding.entry, finding.term))
        if finding.source == "HUM"
        else finding
        for finding in account.findings
        if finding.kind != "doubtful" or finding.entry in shown
    ]
