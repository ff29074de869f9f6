"""Gathers the shortlisted phrases that name one thing."""

from dataclasses import dataclass, field
from functools import cached_property

from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto import variants
from esbi.terms.sources.auto.entry import Entry
from esbi.terms.sources.auto.features import Described
from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.model import TOPIC
from esbi.terms.sources.auto.ranking import Ranking, heading_of, phrase_of


@dataclass(eq=False)
class Subject:
    candidate: int
    """The one whose wording stands for them all."""
    entry: Entry
    score: float
    """The best of their scores as topics."""
    phrases: list[int] = field(default_factory=list)
    """Positions in the shortlist."""

    @cached_property
    def key(self) -> Key:
        return phrase_key(self.entry.phrase)


def gather_subjects(ranking: Ranking, struck: Bools) -> dict[int, Subject]:
    """By candidate; spellings, acronyms and stated synonyms share one subject."""
    described, found = ranking.described, ranking.described.found
    long_forms = variants.acronyms(found)
    struck = struck.copy()
    struck[list(long_forms.values())] = False
    main = _main_names(described, long_forms, struck)
    subjects: dict[int, Subject] = {}
    by_spelling: dict[str, Subject] = {}
    scores, candidates = ranking.scores[:, TOPIC].tolist(), ranking.shortlist.tolist()
    for phrase in sorted(range(len(scores)), key=lambda phrase: -scores[phrase]):
        candidate = main.get(candidates[phrase], candidates[phrase])
        if struck[candidate]:
            continue
        if candidate not in subjects:
            text, person = heading_of(described, candidate), found.persons.get(candidate)
            entry = Entry(
                text, phrase_of(described, candidate), surname=person.surname if person else ""
            )
            spelling = text if person else variants.solid(text)
            subject = by_spelling.setdefault(spelling, Subject(candidate, entry, scores[phrase]))
            subject.entry.spellings += [text] * (text != subject.entry.text)
            subjects[candidate] = subject
        subjects[candidate].phrases.append(phrase)
    places = {candidate: phrase for phrase, candidate in enumerate(candidates)}
    for other, usual in main.items():
        if usual not in subjects:
            continue
        subject = subjects[usual]
        alias = heading_of(described, other)
        if other in long_forms:
            long_form = phrase_of(described, long_forms[other])
            alias, share = variants.acronym_spelling(found, other, long_form)
            subject.entry.acronym = alias
            if share <= 0.5 and other in places and len(subject.phrases) > 1:
                subject.phrases.remove(places[other])
        if variants.solid(alias) not in by_spelling:
            subject.entry.aliases.append(alias)
    return subjects


def _main_names(described: Described, long_forms: dict[int, int], struck: Bools) -> dict[int, int]:
    """For each acronym and synonym, the candidate that it should send the reader to."""
    counts = described.found.counts
    main = dict(long_forms)
    for pair in variants.synonyms(described.found):
        usual, other = sorted((main.get(c, c) for c in pair), key=lambda c: -counts[c])
        # "Process, also called task" must not send every task to "process".
        specific = counts[other] <= 3 or described.last[other] > described.first[other]
        usual_words, other_words = (phrase_key(phrase_of(described, c)) for c in (usual, other))
        # A phrase that holds the other is a kind of it, and a name is no synonym of a common noun.
        alike = not usual_words <= other_words
        alike &= not described.cues["proper"][described.typical[[usual, other]]].any()
        alike &= not struck[[usual, other]].any()
        if specific and alike and usual not in main and other not in main.values():
            main[other] = usual
    return main
