"""Headings, notes, lists, environments and the numbers that refer to them."""

import re
from string import ascii_lowercase, ascii_uppercase

from esbi.books.formats.latex.interpreter import Command, Group, Interpreter
from esbi.books.formats.latex.output import Style
from esbi.books.formats.latex.pictures import DRAWING
from esbi.books.layout_marks import CellEnd, CellStart, PictureMark, TableMark
from esbi.core.book import Kind

_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
_LISTS = ("enumerate", "itemize", "description", "list")
_OPTION_ON_THIS_LINE = re.compile(r"[ \t]*\[[^\n]*\]")
_LISTING = re.compile(r"(?i).*(?:(?<!uni|bar)code|verbatim|listing|console|terminal)\*?")
_OPTIONS_FOLLOW = re.compile(r"(?=[ \t]*\[\s*\w+ ?=)")
_PLAIN_ENVIRONMENTS = {
    **dict.fromkeys(_LISTS[:3], "["),
    **dict.fromkeys(["tabular", "longtable", "spacing", "otherlanguage"], "[{"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "list", "adjustwidth"], "{[{"),
    **dict.fromkeys(["minipage", "subfigure", "subtable"], "[[[{"),
    **dict.fromkeys("center flushleft flushright quote quotation verse titlepage".split(), ""),
    "multicols": "{",
}
"""Their arguments, in the notation of `Input.skip`."""


def _step(tex: Interpreter, counter: str) -> str:
    tex.counters[counter] += 1
    for other, outer in tex.numbered_within.items():
        if outer == counter:
            tex.counters[other] = 0
    tex.last_number = _number(tex, counter)
    return tex.last_number


def _number(tex: Interpreter, counter: str) -> str:
    """Such as "2.3", or "A.3" in an appendix."""
    parts: list[str] = []
    while counter and len(parts) < len(_SECTIONS):
        value = tex.counters[counter]
        lettered = counter == "chapter" and tex.division == "appendix"
        if value or counter != "chapter" or tex.division == "frontmatter":
            parts.append(ascii_uppercase[(value - 1) % 26] if lettered else str(value))
        counter = tex.numbered_within.get(counter, "")
    return ".".join(reversed(parts))


def _section(tex: Interpreter, name: str) -> None:
    starred = tex.input.accept("*")
    tex.input.option()
    tex.output.end_section()
    unnumbered = name == "chapter" and tex.division in ("frontmatter", "backmatter")
    if not (starred or unnumbered or name == "subsubsection"):
        number = _step(tex, name)
        tex.output.lead(f"Part {number}" if name == "part" else number)
    tex.enclose(Style(Kind.HEADING, _SECTIONS.index(name)), tex.output.end_paragraph)


def _run_in_heading(tex: Interpreter, _: str) -> None:
    tex.input.skip("*[")
    tex.output.end_paragraph()
    tex.enclose(Style(Kind.HEADING, len(_SECTIONS)), tex.output.end_paragraph)


def _division(tex: Interpreter, name: str) -> None:
    tex.division = name
    if name == "appendix":
        tex.counters["chapter"] = 0


def _set_counter(tex: Interpreter, _: str) -> None:
    counter, value = tex.input.skip("{{")
    if re.fullmatch(r"-?\d{1,4}", value):
        tex.counters[counter] = int(value)


def _note(tex: Interpreter, _: str) -> None:
    tex.input.option()
    tex.enclose(Style(Kind.NOTE), tex.divert())


def _caption(tex: Interpreter, name: str) -> None:
    numbered = not tex.input.accept("*")
    in_table = any("table" in group.opener for group in tex.groups)
    what = tex.input.argument() if name == "captionof" else "table" if in_table else "figure"
    tex.input.option()
    text = tex.input.argument()
    number = _step(tex, what)
    tex.input.push(f"{{{text}}}")
    _note(tex, name)
    if numbered and not text.lower().startswith(what[:3]):
        tex.output.lead(f"{what.title()} {number}:")


def _is_numbered(group: Group) -> bool:
    return "enum" in group.opener.lower()


def _item(tex: Interpreter, _: str) -> None:
    tex.output.end_paragraph()
    lists = [group for group in tex.groups if group.opener in _LISTS or _is_numbered(group)]
    if (label := tex.input.option()) is not None:
        tex.input.push(f"\\textbf{{{label}}} ")
    elif lists and _is_numbered(lists[-1]):
        lists[-1].items += 1
        count = lists[-1].items
        nested = sum(map(_is_numbered, lists)) > 1
        tex.last_number = ascii_lowercase[(count - 1) % 26] if nested else str(count)
        tex.output.lead(f"({tex.last_number})" if nested else f"{count}.")
    else:
        tex.output.lead("•")


def _line_break(tex: Interpreter, name: str) -> None:
    if name == "\\" and not tex.style.math:
        tex.input.accept("*")
    tex.input.take(re.compile(r"\[[-\d.\\][^\]\n]{0,40}\]"))
    if tex.style.math or tex.style.kind is Kind.HEADING:
        tex.write("  ")
    else:
        opener = next((g.opener for g in reversed(tex.groups) if g.opener != "{"), "")
        in_rows = opener in _PLAIN_ENVIRONMENTS and opener not in (*_LISTS, "quote", "quotation")
        tex.next_cell(tex.paragraph, rows=1) if in_rows else tex.write(" ")


def _begin(tex: Interpreter, _: str) -> None:
    name = tex.input.argument().strip()
    if command := tex.commands.get(f"begin {name}"):
        tex.open(name, tex.style)
        command(tex, name)
    elif command := tex.environments.get(name) or tex.environments.get(name.removesuffix("*")):
        command(tex, name)
    elif DRAWING.fullmatch(name):
        tex.output.mark(PictureMark(bytes))
        _unread(tex, name)
    elif _LISTING.fullmatch(name) and tex.input.in_file:
        _listing(tex, name)
    elif tex.style.math:
        tex.open(name, tex.style)
        tex.input.skip("[{" if name in ("array", "tabular") else "")
    else:
        _paragraph(tex, name, tex.style)
        if name in _PLAIN_ENVIRONMENTS:
            tex.input.skip(_PLAIN_ENVIRONMENTS[name])
            if "tabul" in name or name == "longtable":
                _open_table(tex)
            return
        tex.skip_settings()
        if (option := tex.input.take(_OPTION_ON_THIS_LINE)) and "=" not in option[0]:
            tex.input.push(option[0].strip()[1:-1] + "\\par ")


def _open_table(tex: Interpreter) -> None:
    def close() -> None:
        tex.output.mark(CellEnd())
        tex.paragraph()

    group = tex.groups[-1]
    group.table, group.on_close = TableMark(1, has_fillers=True), close
    tex.output.mark(CellStart(group.table, 0))


def _span(tex: Interpreter, name: str) -> None:
    count = tex.input.skip("{{" if name == "multicolumn" else "[{[{[")[0].strip()
    if count.isdecimal() and len(count) < 3 and int(count) > 1:
        tex.span_cell(*((int(count), 1) if name == "multicolumn" else (1, int(count))))


def _end(tex: Interpreter, _: str) -> None:
    name = tex.input.argument().strip()
    if name == "document":
        tex.close(name)
        if not tex.begun or tex.begun.pop() not in tex.begun:
            tex.input.end_file()
    elif command := tex.commands.get(f"end {name}"):
        tex.input.push(f"\\@endenvironment{{{name}}}")
        command(tex, name)
    else:
        tex.close(name)


def _document(tex: Interpreter, name: str) -> None:
    tex.close("preamble")
    tex.begun.append(tex.input.place().file)
    _paragraph(tex, name, tex.style)


def _paragraph(tex: Interpreter, name: str, style: Style) -> None:
    tex.paragraph()
    tex.open(name, style, tex.paragraph)


def _float(tex: Interpreter, name: str) -> None:
    tex.input.skip("[{[{" if name.startswith("wrap") else "[")
    tex.open(name, Style(Kind.NOTE), tex.divert())


def _formula(tex: Interpreter, name: str) -> None:
    if "alignat" in name:
        tex.input.argument()
    if not name.endswith(("*", "math")):
        _step(tex, "equation")
    tex.open(name, tex.mathematics(displayed=name != "math"))


def _listing(tex: Interpreter, name: str) -> None:
    if name != "verbatim":
        tex.input.option() if tex.input.take(_OPTIONS_FOLLOW) else tex.input.take(
            _OPTION_ON_THIS_LINE
        )
        tex.input.skip("{" if name == "minted" else "")
    code = tex.contents(name)
    tex.output.end_paragraph()
    if name == "alltt":
        tex.open("{", Style(Kind.CODE, literal=True), tex.paragraph)
        tex.input.push(re.sub(r"(?<!\\)%", r"\\%", code) + "}")
    else:
        tex.output.write(code, Style(Kind.CODE))
        tex.output.end_paragraph()


def _unread(tex: Interpreter, name: str) -> None:
    tex.contents(name)


def _like(command: Command, shape: str) -> Command:
    """A command that declares an environment, which is then read by `command`."""

    def declare(tex: Interpreter, _: str) -> None:
        tex.environments[tex.input.skip(shape)[0]] = command

    return declare


def _theorem(title: str, counter: str) -> Command:
    def begin(tex: Interpreter, name: str) -> None:
        _paragraph(tex, name, tex.style)
        label = f"{title} {_step(tex, counter)}" if counter else title
        if remark := tex.input.option():
            tex.input.push(f"({remark}). ")
        tex.output.lead(label if remark else f"{label}.", emphasis=True)

    return begin


def _new_theorem(tex: Interpreter, _: str) -> None:
    starred = tex.input.accept("*")
    name, counter = tex.input.argument(), tex.input.option()
    title = tex.plain(tex.input.argument())
    if within := tex.input.option():
        tex.numbered_within[name] = within
    tex.environments[name] = _theorem(title, "" if starred else counter or name)


def _bibliography(tex: Interpreter, name: str) -> None:
    tex.input.argument()
    _paragraph(tex, name, Style(Kind.BIBLIOGRAPHY))


def _label(tex: Interpreter, _: str) -> None:
    tex.labels[tex.input.skip("[{")[0]] = tex.last_number


def _refer(template: str) -> Command:
    before, after = template.split("#")

    def refer(tex: Interpreter, _: str) -> None:
        tex.write(before)
        tex.output.refer(tex.input.skip("*{")[0], tex.style)
        tex.write(after)

    return refer


def _cite(tex: Interpreter, name: str) -> None:
    (keys,) = tex.input.skip("*[[{")
    if name == "bibitem":
        tex.output.end_paragraph()
    numbers = [tex.citations.setdefault(k.strip(), len(tex.citations) + 1) for k in keys.split(",")]
    tex.write_code(f"[{', '.join(map(str, numbers))}]" + " " * (name == "bibitem"))


NUMBERED_WITHIN = {
    **dict(zip(_SECTIONS[2:], _SECTIONS[1:], strict=False)),
    **dict.fromkeys(["figure", "table", "equation"], "chapter"),
}

COMMANDS: dict[str, Command] = {
    **dict.fromkeys(_SECTIONS, _section),
    **dict.fromkeys(["paragraph", "subparagraph"], _run_in_heading),
    **dict.fromkeys(["frontmatter", "mainmatter", "backmatter", "appendix"], _division),
    **dict.fromkeys(
        "footnote footnotetext thanks endnote marginpar marginnote sidenote".split(), _note
    ),
    **dict.fromkeys(["caption", "captionof"], _caption),
    **dict.fromkeys(["\\", "newline", "tabularnewline", "cr"], _line_break),
    **dict.fromkeys(
        "par newpage clearpage cleardoublepage smallskip medskip bigskip vfill".split(),
        lambda tex, _: tex.paragraph(),
    ),
    **dict.fromkeys(
        "ref autoref Autoref cref Cref vref Vref nameref subref labelcref".split(), _refer("#")
    ),
    **dict.fromkeys(
        """cite citep citet citealp citeauthor citeyear parencite textcite autocite bibitem
        footcite""".split(),
        _cite,
    ),
    "DefineVerbatimEnvironment": _like(_listing, "{{{"),
    "lstnewenvironment": _like(_listing, "{[[{{"),
    **dict.fromkeys(
        ["newtcblisting", "NewTCBListing", "DeclareTCBListing"], _like(_listing, "[{[[{")
    ),
    "excludecomment": _like(_unread, "{"),
    "eqref": _refer("(#)"),
    "label": _label,
    "item": _item,
    **dict.fromkeys(["multicolumn", "multirow"], _span),
    "setcounter": _set_counter,
    "newtheorem": _new_theorem,
    "begin": _begin,
    "end": _end,
    "@endenvironment": lambda tex, _: tex.close(tex.input.argument()),
}

ENVIRONMENTS: dict[str, Command] = {
    **dict.fromkeys(
        "figure table wrapfigure wraptable marginfigure margintable sidewaystable".split(), _float
    ),
    **dict.fromkeys(
        "math displaymath equation eqnarray align alignat flalign gather multline".split(), _formula
    ),
    **dict.fromkeys(
        "verbatim Verbatim lstlisting minted alltt algorithmic sageblock".split(), _listing
    ),
    **dict.fromkeys("comment htmlonly rawhtml filecontents luacode CCSXML".split(), _unread),
    "proof": _theorem("Proof", ""),
    "thebibliography": _bibliography,
    "document": _document,
}
