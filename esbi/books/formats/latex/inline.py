"""Commands within a sentence: emphasis, accents, code, links and mathematics."""

import re
import unicodedata
from typing import Any

from esbi.books.formats.latex import pictures
from esbi.books.formats.latex.interpreter import Command, Interpreter
from esbi.books.formats.latex.symbols import ACCENTS
from esbi.core.shifts import Shift

_VERBATIM = re.compile(r"\*?(?:\[[^\]\n]*\])?(?:\{((?:[^{}\n]|\{[^{}\n]*\})*)\}|(.)(.*?)\2)")
_VERB = re.compile(r"\*?(.)(.*?)\1")
_CODE_NUMBER = re.compile(r"(?:(\d{1,4})|`\\?(.)|'([0-7]{1,4})|\"([\dA-F]{1,3})) ?")
_SPACE_BEFORE_WORD = re.compile(r"(?=[\w\\(`$])")


def _styled(**changes: Any) -> Command:
    return lambda tex, _: tex.enclose(tex.style._replace(**changes))


def _switch(**changes: Any) -> Command:
    def switch(tex: Interpreter, _: str) -> None:
        tex.style = tex.style._replace(**changes)

    return switch


def _change_case(tex: Interpreter, name: str) -> None:
    """TeX changes the source itself, so that definitions made in it last."""
    change = str.upper if name == "uppercase" else str.lower
    source = tex.input.argument()
    if "def" not in source:
        tex.input.push(f"\\Make{name.title()}{{{source}}}")
    else:
        tex.input.push(re.sub(r"(\\[A-Za-z@]+)|\w", lambda m: m[1] or change(m[0]), source))


def _accent(tex: Interpreter, name: str) -> None:
    letters = tex.plain(tex.input.argument()).replace("ı", "i")
    if letters:
        tex.write(unicodedata.normalize("NFC", letters[0] + ACCENTS[name]) + letters[1:])
    elif not name.isalpha():
        tex.write(name)


def _verb(tex: Interpreter, _: str) -> None:
    if code := tex.input.take(_VERB):
        tex.write_code(code[2])


def _code(tex: Interpreter, name: str) -> None:
    if name == "mintinline":
        tex.input.skip("[{")
    elif name == "path" and (tex.input.sees("(") or tex.input.sees("[")):
        pictures.COMMANDS["draw"](tex, name)
        return
    else:
        tex.input.option()
    if code := tex.input.take(_VERBATIM):
        tex.write_code(code[1] or code[3] or "")


def _short_verb(tex: Interpreter, _: str) -> None:
    tex.short_verbs += tex.input.skip("*[{")[0][-1:]


def _character(tex: Interpreter, _: str) -> None:
    if code := tex.input.take(_CODE_NUMBER):
        base = 8 if code[3] else 16 if code[4] else 10
        tex.write(code[2] or chr(int(code[1] or code[3] or code[4], base)))


def _fraction(tex: Interpreter, name: str) -> None:
    a, b = (p if p.isalnum() or len(p) < 2 else f"({p})" for p in tex.input.skip("{{"))
    tex.input.push(f"({a} choose {b})" if name == "binom" else f"{a}/{b}")


def _root(tex: Interpreter, _: str) -> None:
    degree, under = tex.input.option() or "", tex.input.argument()
    tex.input.push(f"{degree}√{under}" if under.isalnum() else f"{degree}√({under})")


def _template(shape: str, text: str) -> Command:
    return lambda tex, _: tex.input.push(text.format(*tex.input.skip(shape)))


def _link(tex: Interpreter, _: str) -> None:
    """Pass over the address, so that the link's words are read next."""
    tex.input.option()
    tex.input.argument(verbatim=True)


def _title(tex: Interpreter, _: str) -> None:
    tex.title = tex.input.skip("[{")[0]


def _ignore_spaces(tex: Interpreter, _: str) -> None:
    tex.input.take(re.compile(r"[ \t]*(?:\n(?![ \t]*\n))?"))


def _extra_space(tex: Interpreter, _: str) -> None:
    if tex.input.take(_SPACE_BEFORE_WORD):
        tex.write(" ")


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(["emph", "textit", "textsl", "textbf"], _styled(emphasis=True)),
    **dict.fromkeys("em it itshape sl slshape bf bfseries".split(), _switch(emphasis=True)),
    **dict.fromkeys(["textrm", "textup", "textnormal", "textmd"], _styled(emphasis=False)),
    **dict.fromkeys("rm rmfamily upshape mdseries normalfont".split(), _switch(emphasis=False)),
    **dict.fromkeys(["MakeUppercase", "MakeTextUppercase"], _styled(case="upper")),
    **dict.fromkeys(["uppercase", "lowercase"], _change_case),
    **dict.fromkeys(["MakeLowercase", "MakeTextLowercase"], _styled(case="lower")),
    **dict.fromkeys(["tt", "ttfamily"], _switch(literal=True)),
    **dict.fromkeys(ACCENTS, _accent),
    **dict.fromkeys(["url", "nolinkurl", "path", "lstinline", "mintinline"], _code),
    **dict.fromkeys(["MakeShortVerb", "DefineShortVerb", "lstMakeShortInline"], _short_verb),
    **dict.fromkeys(["frac", "dfrac", "tfrac", "nicefrac", "sfrac", "cfrac", "binom"], _fraction),
    **dict.fromkeys(["begingroup", "bgroup"], lambda tex, _: tex.open("{", tex.style)),
    **dict.fromkeys(["endgroup", "egroup"], lambda tex, _: tex.close("{")),
    **dict.fromkeys([")", "]"], lambda tex, _: tex.close("$")),
    **dict.fromkeys(
        ["(", "["], lambda tex, name: tex.open("$", tex.mathematics(displayed=name == "["))
    ),
    "ensuremath": lambda tex, _: tex.enclose(tex.mathematics(displayed=False)),
    "texttt": _styled(literal=True),
    "textsuperscript": lambda tex, _: tex.write_shifted(Shift.RAISED),
    "textsubscript": lambda tex, _: tex.write_shifted(Shift.LOWERED),
    "verb": _verb,
    "char": _character,
    "sqrt": _root,
    "title": _title,
    "xspace": _extra_space,
    "ignorespaces": _ignore_spaces,
    "href": _link,
    "hyperref": _template("[{", "{0}"),
    "texorpdfstring": _template("{{", "{0}"),
    **dict.fromkeys(["enquote", "textquote", "blockquote", "say"], _template("*[[{", "“{0}”")),
    **dict.fromkeys(["crefrange", "Crefrange"], _template("{{", "\\ref{{{0}}} to \\ref{{{1}}}")),
    "lettrine": _template("[{{", "{0}{1}"),
    "htmladdnormallink": _template("{{", "{0}"),
    "mathchoice": _template("{{{{", "{1}"),
    "pmod": _template("{", " (mod\\ {0})"),
    "ordinalnum": _template("{", "\\nth{{{0}}}"),
    "centerline": _template("{", "\\par {{{0}}}\\par "),
    "epigraph": _template("{{", "\\par {{{0}}}\\par {{{1}}}\\par "),
    "hspace": _template("*{", " "),
    "pageref": _template("*{", "…"),
    "symbol": _template("{", "\\char {0} "),
}
