"""HS: head sorting (Wacholder 1998)."""

import re
from collections import Counter, defaultdict

from esbi.terms.classes import Classes
from esbi.terms.source import Job, Phrase

# A name is kept whole, "of" and possessive included: "Bank of England", "Weber's law".
_SIMPLEX = re.compile(r"A{0,6}(?:M{1,6}OT?M{1,6}(?![NM])|(?:M{1,4}SA{0,3})?[NM]{1,8})")
_A_WORD = re.compile(r"[^\W\d_]{2}")


def phrases(job: Job) -> list[Phrase]:
    """Simplex noun phrases whose head heads two or more, by the head's frequency."""
    tagged = job.tagged
    starts, ends, text = tagged.starts.tolist(), tagged.ends.tolist(), tagged.book.text
    places: defaultdict[str, list[int]] = defaultdict(list)
    for first, letters in Classes(tagged).runs(_SIMPLEX):
        places[text[starts[first] : ends[first + len(letters) - 1]]].append(starts[first])
    analyses = {
        phrase: tagged.wording.analyse(phrase) for phrase in places if _A_WORD.search(phrase)
    }
    heads: Counter[str] = Counter()
    terms: Counter[str] = Counter()
    for phrase, (key, head, _) in analyses.items():
        heads[head] += len(places[phrase])
        terms[key] += len(places[phrase])
    ranked = sorted(
        (-heads[head], head, -terms[key], key, phrase)
        for phrase, (key, head, _) in analyses.items()
        if heads[head] > 1
    )
    return [Phrase(phrase, places[phrase]) for *_, phrase in ranked]
