import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbi.books.formats.latex import input as tex_input
from esbi.books.reading import read_book
from esbi.core.errors import BookError


def passages(book):
    return [(passage.kind, book.text[passage.start : passage.end]) for passage in book.passages]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"Amp\`ere, G{\"u}ntsch, Mart\'\i nez, Erd\H{o}s", "Ampère, Güntsch, Martínez, Erdős"),
        (r"``So''---it's 1--2~kg, 5\% \& up", "“So”—it’s 1–2 kg, 5% & up"),
        ("one % not this\n  word%\n  s\n\ntwo", "one words\ntwo"),
        (r"\vspace*{2em}\parindent=0pt A\hskip 1em plus 2pt \textcolor{red}{word}", "A word"),
        (r"\href{http://a.org/%20}{a site} \includegraphics[width=2in]{a}", "a site"),
        (r"\begin{enumerate}\item A \item[Term] B \item C\end{enumerate}", "1. A\nTerm B\n2. C"),
        (r"\begin{tabular}{ll}\hline a & b \\[2pt] c & d\end{tabular}", "a | b\nc | d"),
        (r"A \begin{tikzpicture}\draw (0,0);\end{tikzpicture}\iffalse B\fi C", "A C"),
        (r"See \ref{b} \cite[p. 2]{x,y}.\chapter{B}\label{b}", "See 1 [1, 2].\n1 B"),
        (r"$\frac{a+1}{2} \le x^{n+1}$", "(a+1)/2 ≤ xⁿ⁺¹"),
    ],
)
def test_wording(latex, body, text):
    assert latex(body).text == text


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        (r"\newcommand{\hi}[2][Dear]{#1 #2}", r"\hi{Al}, \hi[Old]{Bo}", "Dear Al, Old Bo"),
        (r"\def\pair(#1,#2){#2 #1}", r"\pair(a,b)", "b a"),
        (r"\newcommand\loud[1]{{\bf#1}}", r"\loud{word}", "word"),
        (r"\newcommand{\os}{Unix\xspace}", r"\os is \os.", "Unix is Unix."),
        (r"\let\old\textbf\renewcommand{\textbf}[1]{\old{#1}!}", r"\textbf{Go}", "Go!"),
        (r"\renewcommand{\section}{\@startsection{section}{1}}", r"\section*{Title}", "Title"),
        (r"\newenvironment{tip}[1]{#1: }{ End.}", r"\begin{tip}{Tip}Go.\end{tip}", "Tip: Go. End."),
        (r"\newtheorem{thm}{Theorem}", r"\begin{thm}[Euler]So.\end{thm}", "Theorem 1 (Euler). So."),
        (r"\newif\ifweb\webtrue", r"\ifweb A\iffalse B\fi\else C\fi", "A"),
        (r"\newcommand\x[1]{\ifthenelse{\equal{#1}{}}{no}{#1}}", r"\x{} \x{yes}", "no yes"),
        (r"\NewDocumentCommand\x{s o m}{\IfNoValueTF{#2}{#3}{#2}}", r"\x{a} \x*[b]{c}", "a b"),
        (r"\MakeShortVerb{\|}", r"Use |a_b{| here", "Use a_b{ here"),
    ],
)
def test_the_book_s_own_macros(latex, preamble, body, text):
    assert latex(body, preamble).text == text


def test_a_command_can_be_saved_and_restored_any_number_of_times(latex):
    book = latex(r"\let\old\textbf \let\textbf\old " * 1000 + r"\textbf{Bold}")
    assert (book.text, book.emphasis) == ("Bold", [(0, 4)])


def test_kinds_of_passage(latex):
    book = latex(
        r"""\chapter{Locks}\section*{Why}
        A \emph{mutex}\footnote{Or lock.} calls \verb|f{%| on
        \begin{figure}[h]\caption{A door}\end{figure} $x$ and #y#.
        \begin{verbatim}
if a: % b
  c()
\end{verbatim}
        \begin{align*} a &= b \end{align*}
        \begin{thebibliography}{9}\bibitem{k} Knuth, 1968.\end{thebibliography}""",
        r"\title{On \\ Locks}",
    )
    assert passages(book) == [
        ("heading", "1 Locks"),
        ("heading", "Why"),
        ("prose", "A mutex calls f{% on x and y."),
        ("note", "Or lock."),
        ("note", "Figure 1.1: A door"),
        ("code", "if a: % b\n  c()"),
        ("formula", "a = b"),
        ("bibliography", "[1] Knuth, 1968."),
    ]
    assert (book.title, [passage.level for passage in book.passages[:2]]) == ("On Locks", [1, 2])
    assert [book.text[a:b] for a, b in book.emphasis] == ["mutex"]
    assert [book.text[a:b] for a, b in book.literals][:3] == ["f{%", "x", "y"]


def test_an_unknown_command_keeps_its_text_and_is_named(latex):
    book = latex(r"A \keyterm{fine word}. \listing{src/a.java}")
    assert book.text == "A fine word."
    assert r"\keyterm (1), \listing (1)" in book.remarks[0]


def test_includes_and_the_book_s_own_package(latex):
    files = {
        "own.sty": r"\newcommand{\name}{Ada}",
        "parts/one.tex": r"One \input{two} \endinput Never",
        "parts/two.tex": r"\name",
        "three.tex": r"\documentclass{subfiles}\begin{document}Three\end{document}",
    }
    book = latex(r"\include{parts/one}\subfile{three} Four", r"\usepackage{url,own}", files)
    assert (book.text.split(), book.remarks) == (["One", "Ada", "Three", "Four"], [])


def test_a_missing_include_is_named_with_its_line(latex):
    (remark,) = latex("Text.\n\\include{gone}").remarks
    assert "book.tex, line 5: “gone” is missing" in remark


def test_a_book_that_is_mostly_missing_is_refused(latex):
    with pytest.raises(BookError, match="“one”, “two”"):
        latex(r"A preface. \include{one}\include{two}")


@pytest.mark.parametrize("name", ["../private", "{outside}", "link"])
def test_nothing_outside_the_folder_is_read(latex, tmp_path, name):
    outside = tmp_path / "private.tex"
    outside.write_text("Private")
    if name == "link":
        (tmp_path / "book").mkdir()
        try:
            (tmp_path / "book/link.tex").symlink_to(outside)
        except OSError:
            pytest.skip("needs symbolic links")
    book = latex(f"Text. \\input{{{name.format(outside=outside.as_posix())}}}")
    assert book.text == "Text."
    assert "was not read" in book.remarks[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\input{book}", "includes itself"),
        (r"\def\a{x\a}\a", "nested more than"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "grows past"),
        (r"\def\a{x}\def\b{\a\a\a\a\a\a\a\a\a}\def\c{\b\b\b\b\b\b\b\b\b}\c\c\c\c", "grows past"),
        ("{" * 200, "nested more than"),
        (r"\def\a{\index{\a}}\a", "nested more than"),
        (r"\begin{verbatim} x", "line 4: This verbatim environment never ends"),
        (r"\iffalse x", r"line 4: This \\iffalse has no \\fi"),
        (r"\label{" * 30, "line 4: A “}” is missing"),
        ("", "no text"),
    ],
)
def test_refusals(latex, monkeypatch, body, cause):
    monkeypatch.setattr(tex_input, "MAX_EXPANSIONS", 300)
    monkeypatch.setattr(tex_input, "MAX_CHARACTERS", 100_000)
    with pytest.raises(BookError, match=cause):
        latex(body)


def test_a_file_that_stops_short_is_remarked_on(tmp_path):
    path = tmp_path / "cut.tex"
    path.write_bytes("\\documentclass{book}\\begin{document}Le café est très".encode("latin-1"))
    book = read_book(path)
    assert book.text == "Le café est très"
    assert "cut off" in book.remarks[0]


PIECES = r"""{ } [ ] $ $$ # #1 % & ~ ^ \\ \[ \] \( \' \a \def \let \newcommand \index \item \emph
    \footnote \caption \section \ref \label \verb \input \ifx \else \fi \ifthenelse \frac \csname
    \endcsname \char \newtheorem \begin{figure} \end{figure} \begin{enumerate} \begin{alltt} | ! @
    \end{alltt} \begin \end \newenvironment \documentclass \endinput \edef word 9""".split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n\n"]), max_size=25))
def test_any_source_gives_a_sound_book_or_a_message(latex, pieces):
    with contextlib.suppress(BookError):
        book = latex("Start. " + "".join(pieces))
        assert book.text.startswith("Start.")
        assert all(0 <= offset < len(book.text) for offset in book.anchors.values())
        assert all(kind == "code" or "\n" not in text for kind, text in passages(book))


def test_characters_by_their_code(latex):
    assert latex("\\char'134 bar \\symbol{\"41}\\char66 \\char`\\%").text == "\\bar AB%"
