import re
import shutil
import subprocess

import lxml.etree
import pandas as pd
import pypdfium2
import pytest

from esbi.analysis.manuscript import latex, plots
from esbi.analysis.report.exhibits import TableExhibit, share_bars
from esbi.analysis.selection import Filters
from esbi.core.errors import StudyError
from esbi.workflows.paper import write_paper
from tests.analysis.driving import command, report
from tests.publishing.studies import AWKWARD

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def compiled(folder):
    """What TeX said. Bitmap fonts, which a small TeX makes as it goes, give no text to check."""
    arguments = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="latin-1")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def paper(finished, tmp_path_factory):
    command("paper", finished.folder, "--out", out := tmp_path_factory.mktemp("paper"))
    return out


def test_each_exhibit_of_the_report_has_its_files(finished, paper):
    exhibits = set(re.findall(r"(Table|Figure) (\d+) ", report(finished)[1]))
    assert len(exhibits) > 10
    for kind, number in exhibits:
        suffixes = {path.suffix for path in paper.glob(f"{kind.lower()}-{int(number):02}-*")}
        assert suffixes == ({".csv", ".tex"} if kind == "Table" else {".svg", ".pdf", ".tex"})
    (flow,) = paper.glob("figure-01-the-flow-*.pdf")
    drawn = " ".join(lxml.etree.parse(flow.with_suffix(".svg")).getroot().itertext())
    for words in ("Consented: 13", "Excluded by the experimenter: 1", "Analysed: 12", AWKWARD):
        assert words in pdf_text(flow) and words in drawn
    (each,) = paper.glob("table-*-each-condition.csv")
    assert set(pd.read_csv(each, keep_default_na=False)["Condition"]) == {AWKWARD, "NA", "'=text"}


def test_the_methods_are_filled_from_the_logs(paper):
    text = (paper / "methods.txt").read_text("utf-8")
    for words in (
        "13 runs",
        "1 excluded by the experimenter",
        "12 runs by 12 subjects",
        "“A Tiny Book” (5 pages",
        "9 questions",
        "balanced Latin square",
        "2 items came after each block",
        "“Seconds to a correct answer”",
        "paired t-tests",
        "Robertson, S., & Zaragoza",
    ):
        assert words in text
    assert re.search(r"ESBI \d.* NumPy \d", text) and "McFadden" not in text


@needs_tex
def test_the_whole_folder_compiles_and_fits_the_page(paper, preferring, tmp_path):
    write_paper(preferring, tmp_path / "other", Filters(include=["simulated"]))
    assert "SIMULATED" in (tmp_path / "other" / "methods.txt").read_text("utf-8")
    for folder in (paper, tmp_path / "other"):
        overfull = re.findall(r"Overfull \\hbox \((\d+)", compiled(folder))
        assert max(map(int, overfull), default=0) < 10


@needs_tex
def test_any_term_compiles(tmp_path):
    letters = [*range(0x600), *range(0x2000, 0x2300), 0x6F22, 0x1F41D, 0xFEFF]
    terms = [AWKWARD, "[sic]", "*", r"\input{x}", "a\n\nb", "$x^2$ #1 ~{", "--", *map(chr, letters)]
    table = TableExhibit(("[Term]", "%"), [(term, term) for term in terms])
    (tmp_path / "t.tex").write_text(latex.table_tex(table, "t", f"{AWKWARD}]漢", "# \\"), "utf-8")
    (tmp_path / "all.tex").write_text(latex.document(f"{AWKWARD}漢", ["t"]), "utf-8")
    compiled(tmp_path)


def test_latex_spellings():
    assert latex.escaped(AWKWARD) == r"50\% \& more\_"
    assert latex.escaped("[é] --") == r"{}[\'e] -{}-"


def test_a_plot_keeps_dollars_as_text_and_tells_of_missing_letters(tmp_path):
    assert plots.draw(share_bars({"": {r"$\x$ <b>": 0.5}}, [], "Share"), tmp_path / "a")
    assert r"$\x$ <b>" in pdf_text(tmp_path / "a.pdf")
    assert not plots.draw(share_bars({"": {"漢": 0.5}}, [], "Share"), tmp_path / "b")


def test_no_runs_no_folder(tiny, tmp_path):
    with pytest.raises(StudyError, match="no runs"):
        write_paper(tiny, tmp_path / "out")
    assert not (tmp_path / "out").exists()
