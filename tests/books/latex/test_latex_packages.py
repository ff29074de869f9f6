import pytest

from tests.books.helpers import rows


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        ("", r"\SIrange{2}{5}{m} at \qty{18}{\degreeCelsius}", "2 m to 5 m at 18 °C"),
        ("", r"\SI{3e8}{\kilo\metre\per\second\squared} \ang{45}", "3 × 10⁸ km s⁻² 45°"),
        ("", r"\ce{2H2O} and \ce{SO4^2-} and \ce{Na+}", "2H₂O and SO₄²⁻ and Na⁺"),
        (r"\newacronym{r}{RAM}{main memory}", r"\Gls{r} is \gls{r}", "Main memory (RAM) is RAM"),
        (r"\ifdef\pdftexversion{\def\e{old}}{\def\e{new}}", r"\e", "new"),
        (r"\ifsomepackagetest\x", "Read.", "Read."),
        (
            r"\renewcommand{\normalsize}{\@setfontsize\normalsize{10}{12}}\normalsize",
            "Read.",
            "Read.",
        ),
        (
            r"\def\bpic{\begin{tikzpicture}}\def\epic{\end{tikzpicture}}",
            r"A \bpic \draw (0,0); \epic B \tikz \node {x} child {node {y;}}; C",
            "A B C",
        ),
        ("", r"A \begin{forest}[x [y]]\end{forest} \xymatrix@C=1em{x \ar[r] & y} B", "A B"),
        (r"\def\ct{\lstinline[mathescape=false]}", r"Send \ct{at:}.", "Send at:."),
        ("", "\\begin{panel}[colour=red,\n width=2cm] Read. \\end{panel}", "Read."),
    ],
)
def test_what_packages_print(latex, preamble, body, text):
    assert " ".join(latex(body, preamble).text.split()) == text


def test_a_macro_as_an_index_marks_argument(latex):
    low = r"\def\low#1{\lowercase{\def\tmp{#1}}\expandafter\index\expandafter{\tmp}#1}"
    book = latex(r"A \low{Storm surge} comes.", low)
    assert (book.text, rows(book.index)) == ("A Storm surge comes.", ["storm surge"])


def test_a_packages_internals_are_not_followed_but_its_index_macros_are(latex):
    package = (
        r"\def\term#1{#1\index{#1}}\def\panel#1{\@tempdima\z@\setbox\@box{#1}\panel@again}"
        r"\def\panel@again{\panel@again}\def\a{\a}\iffalse \a {{{"
    )
    book = latex(r"\panel{The} \term{tide}.", r"\usepackage{own}", {"own.sty": package})
    assert (book.text, rows(book.index)) == ("The tide.", ["tide"])
