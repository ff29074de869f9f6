"""A build from the caches is a build from nothing."""

import random
import shutil

import pytest

from esbi.core.build import Build
from esbi.core.checked_file import read_checked, write_checked
from esbi.core.files import resource
from esbi.search import term_search
from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.study.builds import load_build
from esbi.study.corrections import Correction, add_corrections, read_corrections, remove_correction
from esbi.study.folder import Study
from esbi.terms.listing import ranked, term_lines, term_rows
from esbi.workflows.build import build_study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = Study.open(shutil.copytree(resource("sample"), tmp_path_factory.mktemp("s") / "study"))
    study.path("mine.txt").write_text("queen\ndance, waggle\nroyal jelly\n")
    return build_study(with_terms(study, lists={"MINE": "mine.txt"})).folder.parents[1]


@pytest.fixture
def study(original, tmp_path):
    return Study.open(shutil.copytree(original, tmp_path / "study"))


def with_terms(study, **values):
    terms = study.settings.terms.model_validate(study.settings.terms.model_dump() | values)
    return study.saved_with(study.settings.model_copy(update={"terms": terms}))


def change(study, kind, rng):
    built = load_build(study)
    term, other = rng.sample([term.text for term in built.build.terms], 2)
    entry = rng.choice([e for its in built.account["printed_entries"].values() for e in its])
    corrections = {
        "reword": Correction("reword", entry, other),
        "reword a list": Correction("reword", "dance, waggle", other),
        "head": Correction("head", term, other.split()[0]),
        "exclude": Correction("exclude", term),
        "place": Correction("place", term, rng.choice(built.build.book.pages).label),
    }
    book = study.path(study.settings.book.file)
    if kind in corrections:
        add_corrections(study.records_folder, [corrections[kind]])
    elif kind == "take back":
        for correction in read_corrections(study.records_folder)[:2]:
            remove_correction(study.records_folder, correction)
    elif kind == "list":
        study.path("mine.txt").write_text(f"{term}\ndance, waggle\n{other.title()}\n")
    elif kind == "book":
        word = rng.choice(["queen", "honey", "worker"])
        book.write_text(book.read_text("utf-8").replace(word, "Wasp", 9), "utf-8")
    elif kind == "frequency":
        with_terms(study, tt={"min_frequency": rng.choice([1, 3])})
    elif kind == "contexts":
        with_terms(study, contexts="uniform")
    elif kind == "sources":
        with_terms(study, sources=rng.choice([["TT", "HUM", "HS"], ["AUTO", "HS", "HUM", "TT"]]))
    else:
        files = sorted(filter(lambda path: path.is_file(), study.cache_folder.glob("memo/**/*")))
        for file in rng.sample(files, 4):
            data = file.read_bytes()
            at = rng.randrange(len(data))
            file.write_bytes(data[:at] + rng.choice([b"", bytes([data[at] ^ 1]) + data[at + 1 :]]))


KINDS = """reword,reword,reword a list,head,exclude,place,take back,list,book,frequency,contexts,\
sources,damage""".split(",")


def outcome(built):
    finder = TermFinder(built.build)
    words = finder.index._words
    found = [finder.index.search(Query(word, case_sensitive=True)).tolist() for word in words[::5]]
    return built.build.id, built.account, words, found, term_rows(built, ranked(built))


@pytest.mark.parametrize("seed", range(2))
def test_after_any_changes_a_rebuild_is_a_build_from_nothing(study, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(term_search, "SHARE_CHANGED", 0.3)
    rng, seen = random.Random(seed), set()
    for step, kind in enumerate(rng.sample(KINDS, len(KINDS))):
        change(study, kind, rng)
        study = Study.open(study.folder)
        rebuilt = outcome(build_study(study))
        with monkeypatch.context() as patch:
            patch.setenv("ESBI_DATA_DIR", str(tmp_path / f"data {step}"))
            # The tags and the reading have tests of their own, and are slow to make.
            copy = tmp_path / f"copy {step}"
            shutil.copytree(study.folder, copy, ignore=shutil.ignore_patterns("memo"))
            assert outcome(build_study(Study.open(copy))) == rebuilt, kind
        seen.add(rebuilt[0])
    assert len(seen) >= len(KINDS) - 4


def test_a_correction_finds_no_other_sources_terms_again(study, monkeypatch):
    for source in ("head_sorting", "technical", "lists"):
        monkeypatch.delattr(f"esbi.terms.sources.{source}.phrases")
    before = load_build(study).build.id
    change(study, "reword", random.Random(0))
    assert build_study(study).build.id != before


def test_other_code_uses_nothing_that_was_kept(study, monkeypatch):
    monkeypatch.setattr("esbi.workflows.build.files_digest", lambda files: "another release")
    monkeypatch.setattr("esbi.terms.sources.technical.phrases", lambda job: [])
    assert build_study(study).account["sources"]["TT"] == 0


def test_nothing_piles_up(study):
    before = set(study.cache_folder.rglob("*"))
    for name in ("A", "B", "MINE"):
        study = with_terms(study, lists={name: "mine.txt"})
        build_study(study)
    assert set(study.cache_folder.rglob("*")) == before


@pytest.mark.parametrize("lost", ["", "terms.quick", "text.quick"])
def test_the_quick_copy_is_the_build_and_can_be_done_without(study, lost):
    folder = load_build(study).folder
    whole = Build.unpack((folder / "material.json.z").read_bytes())
    if lost:
        (folder / lost).write_bytes((folder / lost).read_bytes()[:-9])
    build = load_build(study).build
    assert isinstance(build.terms, list) == bool(lost)
    assert [build.terms[at] for at in range(-1, len(whole.terms))][1:] == whole.terms
    assert build.id == whole.id and build.content(build.terms) == whole.content(whole.terms)


def test_the_terms_are_listed_alike_without_the_quick_copies(study):
    def listed():
        built = load_build(study)
        return term_lines(built), term_lines(built, "TT"), term_rows(built, ranked(built))

    with_copies, build = listed(), load_build(study).build
    assert [row["pages"] for row in with_copies[2]] == list(map(build.pages, ranked(build)))
    del build
    for file in list(load_build(study).folder.glob("*.quick")):
        file.unlink()
    assert listed() == with_copies


def test_a_checked_file_with_any_bit_wrong_counts_as_absent(tmp_path):
    write_checked(path := tmp_path / "file", "key", [{"a": ["é", 0.1]}])
    assert read_checked(path, "key") == [{"a": ["é", 0.1]}] and read_checked(path, "ke") is None
    data = path.read_bytes()
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]):
            path.write_bytes(damaged)
            assert read_checked(path, "key") is None
