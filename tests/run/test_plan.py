from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.core.errors import StudyError
from esbi.core.protocol import Condition, Protocol
from esbi.run.plan import latin_row, latin_rows, plan_blocks, subject_key

IDS = [f"q{number}" for number in range(26)]
TWO = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS"], minutes=5)]


def order(subject, ids=IDS, **protocol):
    blocks = plan_blocks(Protocol(**protocol), ids, ["HUM"], subject)
    return [question for block in blocks for question in block.questions]


@given(st.integers(2, 30), st.integers(1, 100))
def test_any_full_round_of_subjects_balances_places_and_predecessors(size, first):
    subjects = range(first, first + latin_rows(size))
    orders = [order(f"S{n}", [str(i) for i in range(size)], order="latin") for n in subjects]
    places = Counter(pair for row in orders for pair in enumerate(row))
    neighbours = Counter(pair for row in orders for pair in pairwise(row))
    assert len(places) == size * size
    assert len(neighbours) == size * (size - 1)
    assert len({*places.values(), *neighbours.values()}) == 1


def test_one_question_is_its_own_square():
    assert latin_row(1, 5) == [0]


def test_random_order_depends_on_the_subject_and_the_seed_only():
    assert sorted(order("S1")) == sorted(IDS)
    assert order("S01") == order("s-1") != order("S2")
    assert order("S1") != order("S1", seed=1)


def test_different_ids_stay_different():
    assert len({subject_key(id) for id in ("S1", "S10", "S1-0", "T1", "?", "!")}) == 6


def test_conditions_take_turns_between_subjects():
    plans = [plan_blocks(Protocol(conditions=TWO), IDS, [], f"P{n}") for n in (1, 2, 3)]
    assert [(only.condition, only.seconds) for (only,) in plans] == [
        ("a", 3600),
        ("b", 300),
        ("a", 3600),
    ]


def test_within_subjects_each_question_meets_each_condition_equally():
    protocol = Protocol(conditions=TWO, design="within", order="latin")
    met = Counter(
        (block.condition, question, place)
        for number in range(1, 9)
        for block in plan_blocks(protocol, IDS[:4], [], str(number))
        for place, question in enumerate(block.questions)
    )
    assert len(met) == 2 * 4 * 2
    assert set(met.values()) == {2}


def test_a_design_by_number_refuses_an_id_without_one():
    with pytest.raises(StudyError, match="needs a number"):
        order("anon", order="latin")
