from itertools import product

import pytest

from esbi.core.protocol import Question
from tests.tiny import tiny_study

NOUNS = ["cell", "law", "current", "signal"]
KINDS = [["HUM"], ["HS"], ["HS"], ["HUM", "HS"], ["HS", "TT"], ["TT"], ["HS"]]
PLACES = ["nerve cell", "Red cells", "law may", "Vitamin A"]


def crowded_study(folder, **protocol):
    """Each noun heads a list that is longer than a screen."""
    modifiers = ["nerve", "red", *(f"kind{number}" for number in range(30))]
    terms = [
        (f"{modifier} {noun}", noun, [], dict.fromkeys(KINDS[n % 7], PLACES[n % 4]))
        for n, (noun, modifier) in enumerate(product(NOUNS, modifiers))
    ]
    terms += [(noun, noun, [], {"HUM": "long axon", "HS": "cell has"}) for noun in NOUNS[:2]]
    questions = [
        Question(id=f"q{n}", question=f"Which {a} has a red {b}?", pages=str(n + 1))
        for n, (a, b) in enumerate(zip(NOUNS, NOUNS[::-1], strict=True))
    ]
    return tiny_study(folder, questions, terms, **{"minutes": 10} | protocol)


@pytest.fixture
def make_study(tmp_path_factory):
    return lambda **protocol: crowded_study(tmp_path_factory.mktemp("study"), **protocol)
