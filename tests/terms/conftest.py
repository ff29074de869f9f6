from pathlib import Path

import pytest

from esbi.study.term_settings import TermSettings
from esbi.terms.building import make_build


class Made:
    def __init__(self, build, account):
        self.build, self.account = build, account
        self.terms = {term.text: term for term in build.terms}

    def ranked(self, source):
        terms = [term for term in self.build.terms if source in term.ranks]
        return [term.text for term in sorted(terms, key=lambda term: term.ranks[source])]

    def pages(self, text):
        return self.build.pages(list(self.terms).index(text))

    def contexts(self, text, source=None):
        contexts = self.build.contexts([list(self.terms).index(text)], source and [source])
        spans = map(self.build.sentence_at, contexts)
        return [self.build.book.text[start:end] for start, end in spans]

    def findings(self, kind):
        return [(finding.entry, finding.detail) for finding in self.account.of_kind(kind)]


@pytest.fixture(scope="session")
def make(tag):
    def make(text, sources, index=(), corrections=(), folder=Path(), **settings):
        settings = TermSettings(sources=sources.split(), **settings)
        return Made(*make_build(tag(text, index), settings, folder, list(corrections)))

    return make
