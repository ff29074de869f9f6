"""A tiny built study that needs no spaCy."""

import re

import numpy as np

from esbi.books.builder import BookBuilder
from esbi.core.book import Kind
from esbi.core.build import Build, Term, listing_order
from esbi.core.protocol import Protocol, Question
from esbi.study import builds
from esbi.study.book_settings import BookSettings
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.study.settings import Settings

PAGES = [
    "A nerve cell carries signals. The cell has a long axon.",
    "Red cells carry oxygen. Ampère measured the electric current.",
    "The law of advantage governs attention. A law may have exceptions.",
    "Political participation sustains a democracy. C++ is a language.",
    "Vitamin A helps the eye. AIDS is a disease.",
]
TERMS = [
    ("cell", "cell", ["cells"], {"HS": "cell has"}),
    ("nerve cell", "cell", [], {"HUM": "long axon", "HS": "nerve cell", "TT": "nerve cell"}),
    ("red cell", "cell", ["red cells"], {"HS": "Red cells", "TT": "Red cells"}),
    ("Ampère", "Ampère", [], {"HUM": "Ampère"}),
    ("electric current", "current", [], {"TT": "electric current"}),
    ("law", "law", [], {"HS": "law may"}),
    ("law of advantage", "law", [], {"HUM": "law of advantage"}),
    ("political participation", "participation", [], {"HS": "Political participation"}),
    ("C++", "C++", [], {"HUM": "C++"}),
    ("vitamin A", "vitamin", [], {"HS": "Vitamin A"}),
    ("AIDS", "AIDS", [], {"HUM": "AIDS"}),
]
QUESTIONS = [
    Question(id="q1", question="What does a nerve cell carry?", answer="Signals", pages="1"),
    Question(id="q2", question="Which law governs attention?", answer="Advantage", pages="3"),
    Question(id="q3", question="What do red cells carry?", answer="Oxygen", pages="2"),
]


def tiny_build(terms=TERMS):
    builder = BookBuilder()
    builder.title = "A Tiny Book"
    for number, text in enumerate(PAGES, 1):
        builder.begin(Kind.PROSE)
        builder.page(str(number))
        builder.add(text)
    book = builder.finish()
    sentences = np.array([found.span() for found in re.finditer(r"\S[^.]*\.", book.text)])
    made = [
        Term(
            text,
            head,
            forms,
            dict.fromkeys(contexts, rank),
            {source: [book.text.index(words)] for source, words in contexts.items()},
        )
        for rank, (text, head, forms, contexts) in enumerate(terms)
    ]
    return Build(book, sentences, ["HUM", "HS", "TT"], sorted(made, key=listing_order))


def publish(study, build):
    builds.publish(study, build, {}, "")


def tiny_study(folder, questions=QUESTIONS, terms=TERMS, **protocol):
    """Keywords are the protocol's; the order is fixed unless one says otherwise."""
    settings = Settings(
        book=BookSettings(file="book.txt"), protocol=Protocol(**{"order": "fixed"} | protocol)
    )
    study = Study(folder, settings).saved_with(settings)
    (folder / "book.txt").write_text("\n\n".join(PAGES), encoding="utf-8")
    write_questions(study.questions_file, questions)
    publish(study, tiny_build(terms))
    return study
