"""The other files of a book. Only those inside the folder of the first are read."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from esbi.books.formats.latex.input import MAX_CHARACTERS
from esbi.books.formats.latex.interpreter import Command, Interpreter
from esbi.books.layout_marks import PictureMark
from esbi.books.picture_names import found_in
from esbi.books.pictures import picture_bytes
from esbi.core.errors import BookError
from esbi.core.files import read_text

_TEX_OWN = "glyphtounicode xy epsf amssym amssym.def pdfcolor".split()
_BARE_NAME = re.compile(r"[^\s{}\\%]+")


def read_file(tex: Interpreter, path: Path) -> None:
    if path in tex.input.files:
        raise tex.input.error(f"“{path.name}” includes itself.", "Remove this line.")
    tex.progress("Reading the book", tex.input.share_read)
    tex.opened.add(path)
    tex.input.push(read_text(path, MAX_CHARACTERS), path)


def _find(tex: Interpreter, *names: str) -> Path | None:
    """Look beside the first file, as TeX does, and then beside the file being read."""
    home = tex.root.parent
    for folder in (home, *(file.parent for file in tex.input.files[-1:])):
        for name in names:
            if len(name) > 200 or "\0" in name:
                continue
            if path := found_in(home, folder / name):
                return path.resolve()
    return None


def _file_name(tex: Interpreter) -> str:
    bare = None if tex.input.sees("{") else tex.input.take(_BARE_NAME)
    name = bare[0] if bare else tex.input.argument()
    return (tex.plain(name) if "\\" in name else name).strip('" \n')


def _include(tex: Interpreter, command: str) -> None:
    tex.input.accept("*")
    folder = _file_name(tex) if command.endswith(("import", "from")) else ""
    name = Path(folder, _file_name(tex)).as_posix()
    path = _find(tex, f"{name}.tex", name)
    if command != "input":
        tex.output.end_paragraph()
    if path:
        read_file(tex, path)
    if path or tex.input.in_package or name in _TEX_OWN:
        return
    inside = (tex.root.parent / name[:200].replace("\0", "")).resolve()
    why = "is missing from" if inside.is_relative_to(tex.root.parent) else "lies outside"
    problem = f"“{name}” {why} the book's folder, and was not read."
    error = tex.input.error(problem, "Put the file there, or correct its name.")
    tex.missing[name] = str(error)


def _package(tex: Interpreter, command: str) -> None:
    """Read the book's own packages and class for their macros."""
    suffix = ".cls" if command.lower().endswith("class") else ".sty"
    (names,) = tex.input.skip("[{")
    tex.input.option()
    paths = [_find(tex, name.strip() + suffix) for name in names.split(",")]
    # A book about LaTeX quotes other documents' first lines.
    is_quoted = tex.input.place().file in tex.begun
    if command.startswith("document") and not (tex.input.in_package or is_quoted):
        tex.open("preamble", tex.style, tex.divert(keep=False))
    for path in paths:
        if path and path not in tex.opened:
            tex.opened.add(path)
            # What ESBI cannot follow in a package is no fault of the book's.
            with suppress(BookError), tex.undone_on_error():
                tex.plain(read_text(path, MAX_CHARACTERS), file=path)


def _picture(tex: Interpreter, _: str) -> None:
    tex.input.skip("*[[")
    name = _file_name(tex)
    endings = ("", ".png", ".jpg", ".jpeg", ".pdf", ".svg")
    path = _find(
        tex, *(f"{folder}{name}{end}" for folder in tex.picture_folders for end in endings)
    )
    tex.output.mark(PictureMark(partial(picture_bytes, path, tex.root.parent) if path else bytes))


def _picture_folders(tex: Interpreter, _: str) -> None:
    tex.picture_folders = ["", *re.findall(r"\{([^{}]*)\}", tex.input.argument())[:20]]


def _bibliography(tex: Interpreter, _: str) -> None:
    tex.input.argument()
    if path := _find(tex, f"{tex.root.stem}.bbl"):
        read_file(tex, path)


def _if_exists(tex: Interpreter, command: str) -> None:
    name, yes, no = tex.input.skip("{{{")
    then = f"\\input{{{name}}}" if command.startswith("Input") else ""
    tex.input.push(yes + then if _find(tex, f"{name}.tex", name) else no)


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(
        "input include subfile import subimport inputfrom includefrom".split(), _include
    ),
    **dict.fromkeys(
        """documentclass documentstyle LoadClass LoadClassWithOptions usepackage
        RequirePackage""".split(),
        _package,
    ),
    "includegraphics": _picture,
    "graphicspath": _picture_folders,
    "bibliography": _bibliography,
    "IfFileExists": _if_exists,
    "InputIfFileExists": _if_exists,
    "endinput": lambda tex, _: tex.input.end_file(),
}
