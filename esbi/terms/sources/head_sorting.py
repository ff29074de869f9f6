"""HS: head sorting (Wacholder 1998)."""

import re
from collections import Counter

from esbi.terms.sources.interface import Job, Phrase
from esbi.terms.sources.token_letters import TokenLetters, contexts_by_phrase

# A name is kept whole, "of" and possessive included: "Bank of England", "Weber's law".
_SIMPLEX = re.compile(r"A{0,6}(?:M{1,6}OT?M{1,6}(?![NM])|(?:M{1,4}SA{0,3})?[NM]{1,8})")


def phrases(job: Job) -> list[Phrase]:
    """Simplex noun phrases whose head heads two or more, by the head's frequency."""
    tagged = job.tagged
    runs = TokenLetters(tagged).runs(_SIMPLEX)
    contexts = contexts_by_phrase(
        tagged, ((first, first + len(letters) - 1) for first, letters in runs)
    )
    analyses = {phrase: tagged.wording.analyse(phrase) for phrase in contexts}
    heads: Counter[str] = Counter()
    terms: Counter[str] = Counter()
    for phrase, (key, head, _) in analyses.items():
        heads[head] += len(contexts[phrase])
        terms[key] += len(contexts[phrase])
    ranked = sorted(
        (-heads[head], head, -terms[key], key, phrase)
        for phrase, (key, head, _) in analyses.items()
        if heads[head] > 1
    )
    return [Phrase(phrase, contexts[phrase]) for *_, phrase in ranked]
