from dataclasses import replace

import pytest

from esbi import api
from esbi.core.events import Mode
from tests.analysis.driving import answering, subject
from tests.tiny import TERMS, publish, tiny_build


def test_terms_and_search(tiny):
    assert list(api.search(tiny.folder, "cells")["term"]) == ["cell", "nerve cell", "red cell"]
    assert list(api.search(tiny, "zebra")) == list(api.terms(tiny))
    assert list(api.terms(str(tiny.folder), "TT")["term"]) == [
        "nerve cell",
        "red cell",
        "electric current",
    ]


def test_results(tiny, tmp_path):
    with subject(tiny) as s:
        s.search("cell")
        s.wait(1)
        s.click("red cell")
    (clicks,) = api.tables(tiny, "clicks").values()
    assert list(clicks["text"]) == ["red cell"]
    assert list(api.dictionary().query("table == 'clicks'")["column"]) == list(clicks)
    assert list(api.choices(tiny)["chosen"]) == [False, False, False, True]
    assert api.figures(tiny)["overview"]["clicks"] == 1
    assert api.export(tiny, tmp_path, "sqlite") == [tmp_path / "tables.sqlite"]
    assert "<h1>tiny</h1>" in api.report(tiny, tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(api.EsbiError, match="no table “klicks”"):
        api.tables(tiny, "klicks")


def test_nothing_is_left_out_or_pooled_silently(tiny):
    answering(tiny, "P1", "x", mode=Mode.PILOT)
    with pytest.warns(api.StudyWarning, match="1 pilot run"):
        assert api.tables(tiny)["runs"].empty
    publish(tiny, tiny_build(TERMS[:5]))
    answering(tiny, "S1", "x")
    with pytest.warns(api.StudyWarning, match="2 versions"):
        api.tables(tiny, include="pilot")
    publish(tiny, replace(tiny_build(TERMS[:1]), sources=["HS"]))
    answering(tiny, "S2", "x")
    with pytest.raises(api.EsbiError, match="version 1,2 or 3"):
        api.choices(tiny, include="pilot")
    assert api.choices(tiny, include="pilot", version=[1, 2]).empty
