"""Whatever a subject does, the tables agree with the log and the report can be written."""

import shutil
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbi.analysis.figures import study_figures
from esbi.analysis.report import render
from esbi.analysis.selection import Filters
from esbi.core.protocol import Condition
from tests.analysis.driving import subject, tables
from tests.tiny import tiny_study


def click(s, n):
    if (results := s.run.state.results) and len(results.rows):
        s.run.click(n % len(results.rows))


def open_context(s, n):
    if (results := s.run.state.results) and results.choice:
        s.run.open_context(n % len(results.choice.contexts))


ACTIONS = [
    lambda s, n: s.search("cell law a zebra".split()[n % 4], substring=n > 3),
    lambda s, n: s.run.browse(),
    lambda s, n: s.run.show_rows(n, n + 3),
    *[click, open_context] * 3,
    lambda s, n: s.run.turn_page(1 if n % 2 else -1),
    lambda s, n: s.run.back(),
    lambda s, n: s.wait(n * n),
    lambda s, n: s.answer("signals" * (n % 3), n % 5 + 1),
    lambda s, n: s.run.resume() if n else s.run.pause(),
    lambda s, n: s.run.proceed() if n else s.run.end(),
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    conditions = [Condition(name="a", sources=["HUM", "TT"]), Condition(name="b", sources=["HS"])]
    return tiny_study(
        tmp_path_factory.mktemp("any"), minutes=2, conditions=conditions, design="within"
    )


@settings(max_examples=12)
@given(st.randoms(use_true_random=True), st.integers(0, 150), st.sampled_from(["", "training"]))
def test_any_run(study, random, length, include):
    shutil.rmtree(study.logs_folder, ignore_errors=True)
    with subject(study, training=True) as s:
        for _ in range(length):
            random.choice(ACTIONS)(s, random.randrange(8))
    t = tables(study, include=include)
    kinds = Counter(t["events"]["kind"])
    assert len(t["searches"]) == kinds["search"] + kinds["browse"]
    assert len(t["clicks"]) == kinds["click"] == t["answers"]["clicks"].sum()
    assert len(t["contexts"]) == kinds["context"] == t["clicks"]["opened"].sum()
    assert len(t["pages"]) == kinds["context"] + kinds["page"]
    assert (t["answers"]["outcome"] != "unfinished").sum() == kinds["answer"]
    assert t["exposures"]["clicked"].sum() == (~t["clicks"]["repeat"]).sum()
    shown = t["exposures"].merge(t["searches"], on="search")
    assert shown["seconds_x"].between(0, shown["seconds_y"]).all()
    assert "nan" not in render(study_figures(study, Filters(include))).split("</style>")[1]
