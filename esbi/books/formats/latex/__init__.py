"""LaTeX source, read without running TeX.

- `\\input`, `\\include`, and the book's own `.sty`, `.cls` and `.bbl` files are followed inside
  the folder of the first file. A missing one is named in the remarks; if most are missing, the
  book is refused.
- Of a class or package only the definitions count, and no fault in one refuses the book.
- The book's macros, environments and switches are expanded. The braces of an unknown command are
  read as text, and the commonest such commands are named in the remarks.
- The index comes from the `\\index` marks, or else from a `theindex` environment.
- LaTeX source has no printed pages.

The limits are in `input`: MAX_NESTING, MAX_EXPANSIONS, MAX_CHARACTERS and MAX_UNCLOSED.
"""

from pathlib import Path

from esbi.books.formats.book_file import BookFile
from esbi.books.formats.latex import (
    conditionals,
    files,
    inline,
    macros,
    marks,
    packages,
    pictures,
    structure,
)
from esbi.books.formats.latex.interpreter import Interpreter
from esbi.books.paragraphs import Document
from esbi.core.book import Kind
from esbi.core.errors import BookError
from esbi.core.progress import Progress, silent

_UNKNOWN_COMMANDS_NAMED = 10
_PAGE = 2000
"""In characters."""


def read_latex(file: BookFile) -> Document:
    path = file.path
    tex = _interpreted(path, file.progress)
    _refuse_if_mostly_missing(tex, path)
    title = tex.plain(tex.title)
    paragraphs = [open_paragraph.resolved(tex.labels) for open_paragraph in tex.output.finish()]
    top = min(
        (paragraph.level for paragraph in paragraphs if paragraph.kind is Kind.HEADING), default=0
    )
    for paragraph in paragraphs:
        paragraph.level += 1 - top if paragraph.kind is Kind.HEADING else 0
    if not any(paragraph.line for paragraph in paragraphs):
        remedy = "Choose the file that holds \\begin{document}."
        raise BookError("This LaTeX file yields no text.", remedy, path)
    entries = marks.entries(tex.marks) or tex.typed_index
    return Document(paragraphs, title, entries, _remarks(tex))


def new_interpreter(
    path: Path, progress: Progress = silent, with_files: bool = True
) -> Interpreter:
    modules = (conditionals, inline, macros, marks, packages, pictures, structure)
    commands = {name: command for module in modules for name, command in module.COMMANDS.items()}
    commands |= files.COMMANDS if with_files else {}
    root = path.parent.resolve() / path.name
    tex = Interpreter(root, commands, structure.ENVIRONMENTS | marks.ENVIRONMENTS, progress)
    tex.numbered_within |= structure.NUMBERED_WITHIN
    return tex


def _interpreted(path: Path, progress: Progress) -> Interpreter:
    tex = new_interpreter(path, progress)
    files.read_file(tex, tex.root)
    tex.run()
    if any(group.opener == "preamble" for group in tex.groups):
        remedy = "Choose the book's main file, or get a whole copy of it."
        raise BookError("There is no \\begin{document}.", remedy, path)
    if any(group.opener == "document" for group in tex.groups):
        tex.remarks.append(f"{path.name} has no \\end{{document}}, so it may be cut off.")
    tex.close_all()
    return tex


def _refuse_if_mostly_missing(tex: Interpreter, path: Path) -> None:
    """A study must not be built on a preface alone."""
    length = sum(len(open_paragraph.text) for open_paragraph in tex.output.passages)
    outnumbered = len(tex.missing) > len(tex.opened) and length < _PAGE * len(tex.missing)
    if outnumbered or (tex.missing and not length):
        names = ", ".join(f"“{name}”" for name in tex.missing)
        problem = f"The book includes files that are not in its folder: {names}."
        raise BookError(problem, "Put them there, or correct their names.", path)


def _remarks(tex: Interpreter) -> list[str]:
    remarks = [*tex.missing.values(), *map(str, tex.input.unclosed), *tex.remarks]
    if tex.unknown:
        commonest = tex.unknown.most_common(_UNKNOWN_COMMANDS_NAMED)
        names = ", ".join(f"\\{name} ({count})" for name, count in commonest)
        more = len(tex.unknown) - len(commonest)
        remarks.append(
            "These commands are not defined in the book's folder, so only the text in their braces "
            f"was read: {names}{f' and {more} more' if more else ''}."
        )
    return list(dict.fromkeys(remarks))
