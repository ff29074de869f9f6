"""VOC: the labels of a controlled vocabulary, each leading to the passages given its code."""

import re
from collections import defaultdict
from pathlib import Path

from esbi.core.book import IndexEntry, Span
from esbi.core.errors import StudyError
from esbi.core.progress import reporting
from esbi.core.words import FUNCTION_WORDS, WORD
from esbi.terms.placing import Placer
from esbi.terms.sources.human.natural_order.rewriter import Natural
from esbi.terms.sources.human.worded import worded
from esbi.terms.sources.interface import Job, Phrase
from esbi.vocabulary import Concept, Vocabulary, read_vocabulary

# A classifier's notes, which would give the source away.
_RESIDUE = re.compile(r",? (?:NOS|NEC)\b|, (?i:unspecified|not elsewhere classified)(?=,|$)")
_SHOUTED = re.compile(r"\b[A-Z]+(?: [A-Z]+){2,}\b")
_LONGEST_ACRONYM = 5


def phrases(job: Job) -> list[Phrase]:
    """The headings with the most contexts come first.

    Synonyms are not forms: a row found by a word that it does not show could only be VOC's.
    """
    settings = job.settings.voc
    if not settings.vocabulary:
        remedy = "Name the vocabulary's file there, or take VOC out of terms.sources."
        raise StudyError("terms.voc.vocabulary is empty.", remedy, job.folder / "study.toml")
    path = _path(job, settings.vocabulary)
    vocabulary = read_vocabulary(path)
    if not any(concept.label for concept in vocabulary.values()):
        remedy = "Give an OBO file, or a table with the columns id, label and parents."
        raise StudyError("The vocabulary has no labels to show as terms.", remedy, path)

    passages = [Span(p.start, p.end) for p in job.tagged.book.passages if p.kind.yields_terms]
    coded = _by_model(job, passages, vocabulary) if settings.model else None
    mentions = _mentions(job, passages, vocabulary)
    codes = list(mentions if coded is None else coded)
    labelled = [vocabulary[code] for code in codes if vocabulary[code].label]
    if unlabelled := len(codes) - len(labelled):
        job.remarks.append(f"VOC left out codes that have no label: {unlabelled:,}.")

    labels = [concept.label for concept in labelled]
    wordings = worded(job, labels, [_as_an_entry(job, label) for label in labels])
    placer, found = Placer(job.tagged), []
    placing = reporting(labelled, "Placing the vocabulary", job.progress, 200)
    for concept, (natural, *_) in zip(placing, wordings, strict=True):
        if coded is None:
            contexts = [place for its in mentions[concept.id].values() for place in its]
        else:
            named = [mentions.get(c, {}) for c in (concept.id, *vocabulary.descendants(concept.id))]
            contexts = _contexts(natural, coded[concept.id], [its for its in named if its], placer)
        found.append(Phrase(natural.text, contexts, (), natural.head, natural.names, concept.label))
    return sorted(found, key=lambda phrase: (-len(phrase.contexts or ()), phrase.text))


def _path(job: Job, name: str) -> Path:
    return job.folder / name.replace("\\", "/")


def _as_an_entry(job: Job, label: str) -> IndexEntry:
    """To be worded like one of the book's index: "Memory, short-term" is "short-term memory"."""
    speller = job.tagged.wording.speller
    return IndexEntry(speller.spell(_without_house_capitals(_RESIDUE.sub("", label))))


def _without_house_capitals(label: str) -> str:
    """In a label whose every word has a capital, capitals mark no name. The book's come back."""
    words = [word for word in WORD.findall(label) if word.lower() not in FUNCTION_WORDS]
    if label.isupper() and len(label) > _LONGEST_ACRONYM:
        return label.lower()
    if any(word.islower() for word in words):
        return label
    return WORD.sub(lambda word: word[0].lower() if word[0][1:].islower() else word[0], label)


def _mentions(
    job: Job, passages: list[Span], vocabulary: Vocabulary
) -> dict[str, dict[Span, list[int]]]:
    """For each concept, the passages that name it and where they do."""
    names = Vocabulary(map(_with_plain_names, vocabulary.values()))
    tagged, text = job.tagged, job.tagged.book.text
    mentions: dict[str, dict[Span, list[int]]] = defaultdict(dict)
    for passage in reporting(passages, "Finding the vocabulary's names", job.progress):
        for mention in names.find(_unshouted(text[passage.start : passage.end])):
            place = passage.start + mention.start
            if tagged.usable[tagged.starts.searchsorted(place, "right") - 1]:
                for code in mention.ids:
                    mentions[code].setdefault(passage, []).append(place)
    return mentions


def _unshouted(text: str) -> str:
    """In a title set in capitals, "AS" and "ALL" are not the acronyms of diseases."""
    return _SHOUTED.sub(lambda run: run[0].lower(), text)


def _with_plain_names(concept: Concept) -> Concept:
    """A book has "short-term memory" where a thesaurus has "Memory, short-term"."""
    names = (concept.label, *concept.synonyms)
    plain = (
        " ".join(reversed(_RESIDUE.sub("", name).split(", "))) for name in names if "," in name
    )
    return concept._replace(synonyms=(*concept.synonyms, *plain))


def _by_model(job: Job, passages: list[Span], vocabulary: Vocabulary) -> dict[str, list[Span]]:
    from esbi.coding.files import some_of
    from esbi.coding.model import Coder

    path = _path(job, job.settings.voc.model)
    coder = Coder.load(path)
    if unknown := [code for code in coder.scheme.codes if code not in vocabulary]:
        problem = f"The model has codes that the vocabulary lacks: {some_of(unknown)}."
        raise StudyError(problem, "Train it with the study's vocabulary.", path)
    texts = [job.tagged.book.text[start:end] for start, end in passages]
    coded = defaultdict(list)
    for passage, codes in zip(passages, coder.predict(texts, job.progress), strict=True):
        for code in codes:
            coded[code].append(passage)
    return coded


def _contexts(
    heading: Natural, passages: list[Span], mentions: list[dict[Span, list[int]]], placer: Placer
) -> list[int]:
    """One in each passage: the first of these mentions, or else the sentence that fits best."""
    query, contexts = placer.query([heading.text]), []
    for passage in passages:
        if named := next((its[passage] for its in mentions if passage in its), None):
            contexts.append(named[0])
        elif best := placer.best_in(query, [passage]):
            contexts.append(best[0])
    return contexts
