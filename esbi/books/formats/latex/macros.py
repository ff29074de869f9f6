"""The book's own commands and environments."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from esbi.books.formats.latex.input import MAX_CHARACTERS, MAX_NESTING, without_comments
from esbi.books.formats.latex.interpreter import Command, Interpreter

NO_VALUE = "-NoValue-"

# Books redefine these to change how they look, in terms that hide what they mean.
_KEPT = frozenset(
    """part chapter section subsection subsubsection paragraph subparagraph index item par begin
    end footnote caption label ref cite bibitem emph verb input include title maketitle printindex
    tableofcontents listoffigures listoftables bibliography appendix frontmatter mainmatter
    backmatter clearpage cleardoublepage url href \\ [ ] ( )""".split()
)
_PARAMETER = re.compile(r"\\.|#(#|[1-9])", re.DOTALL)
_COMMAND_AT_END = re.compile(r"\\[A-Za-z@]+$")
_PARAMETER_TEXT = re.compile(r"[^{}]{0,200}(?=\{)")
_SPECIFICATION = re.compile(r"([smo])|O\{([^{}]*)\}")
_CSNAME_END = re.compile(r"\\endcsname\s*")


class _Parameter(NamedTuple):
    kind: str
    """"m" mandatory, "o" optional, "s" a star, or "u" up to a delimiter."""
    text: str = NO_VALUE
    """The default, or the delimiter."""


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[_Parameter, ...] = ()
    prefix: str = ""

    def __call__(self, tex: Interpreter, name: str) -> None:
        if tex.input.depth > MAX_NESTING / 2 and ("\\if" in self.body or "@" in name):
            tex.remarks.append(f"The macro \\{name} loops on a test that needs TeX; it is ignored.")
            tex.commands[name] = Macro("")
            return
        if self.prefix:
            tex.input.accept(self.prefix)
        arguments = [_read(tex, parameter) for parameter in self.parameters]
        if self.body.count("#") * max(map(len, arguments), default=0) > MAX_CHARACTERS:
            problem = f"The macro \\{name} grows past {MAX_CHARACTERS:,} characters."
            raise tex.input.error(problem, "Look for a runaway macro.")
        tex.input.push(_substituted(self.body, arguments) if "#" in self.body else self.body)


@dataclass(frozen=True)
class _Alias:
    """A standard command under another name."""

    command: Command
    name: str

    def __call__(self, tex: Interpreter, name: str) -> None:
        self.command(tex, self.name)


def _read(tex: Interpreter, parameter: _Parameter) -> str:
    if parameter.kind == "m":
        return tex.input.argument()
    if parameter.kind == "s":
        return "*" if tex.input.accept("*") else ""
    if parameter.kind == "o":
        option = tex.input.option()
        return parameter.text if option is None else option
    found = tex.input.take(re.compile(f"(?s)(.{{0,2000}}?){re.escape(parameter.text)}"))
    return found[1] if found else ""


def _substituted(body: str, arguments: list[str]) -> str:
    def fill(match: re.Match[str]) -> str:
        if match[1] == "#":
            return "#"
        if not match[1] or int(match[1]) > len(arguments):
            return match[0]
        # Two tokens must not run together into one command's name.
        argument = arguments[int(match[1]) - 1]
        before = _COMMAND_AT_END.search(body[max(match.start() - 40, 0) : match.start()])
        after = _COMMAND_AT_END.search(argument[-40:]) and body[match.end() : match.end() + 1]
        return f"{' ' if before else ''}{argument}{' ' if after and after.isalpha() else ''}"

    return _PARAMETER.sub(fill, body)


def command_name(tex: Interpreter) -> str:
    """Read a command without carrying it out."""
    name = tex.input.argument().strip().removeprefix("\\")
    if name == "csname" and (found := tex.input.until(_CSNAME_END)):
        return tex.plain(found[0])
    return name


def _define(tex: Interpreter, name: str, command: Command) -> None:
    if name not in _KEPT:
        tex.commands[name] = command


def _parameters(tex: Interpreter, definer: str) -> tuple[_Parameter, ...]:
    if "Document" in definer:
        found = _SPECIFICATION.findall(tex.input.argument())
        return tuple(_Parameter(kind) if kind else _Parameter("o", text) for kind, text in found)
    count, default = (tex.input.option() or "").strip(), tex.input.option()
    parameters = [_Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if default is not None:
        parameters[:1] = [_Parameter("o", default)]
    return tuple(parameters)


def _body(tex: Interpreter) -> str:
    return without_comments(tex.input.argument())


def _new_command(tex: Interpreter, definer: str) -> None:
    tex.input.accept("*")
    name, parameters = command_name(tex), _parameters(tex, definer)
    macro = Macro(_body(tex), parameters)
    if not (definer.lower().startswith("provide") and tex.knows(name)):
        _define(tex, name, macro)


def _def(tex: Interpreter, definer: str) -> None:
    name = command_name(tex)
    if found := tex.input.take(_PARAMETER_TEXT):
        prefix, *ends = re.split(r"#\d", without_comments(found[0]).strip())
        parameters = tuple(
            _Parameter("u", end.strip() or end) if end else _Parameter("m") for end in ends
        )
        body = _body(tex)
        if definer in ("edef", "xdef"):
            old = tex.commands.get(name)
            itself = re.compile(rf"\\{re.escape(name)}(?![A-Za-z@])")
            body = (old.body if isinstance(old, Macro) else "").join(itself.split(body))
        _define(tex, name, Macro(body, parameters, prefix))


def _let(tex: Interpreter, _: str) -> None:
    name = command_name(tex)
    tex.input.accept("=")
    other = command_name(tex)
    meaning = tex.commands.get(other)
    if isinstance(meaning, Macro | _Alias):
        _define(tex, name, meaning)
    elif other in ("iftrue", "iffalse"):
        tex.switches[name.removeprefix("if")] = other == "iftrue"
    else:
        _define(tex, name, _Alias(meaning or Interpreter.execute_standard, other))


def _new_environment(tex: Interpreter, definer: str) -> None:
    tex.input.accept("*")
    name, parameters = tex.input.argument(), _parameters(tex, definer)
    begin, end = _body(tex), _body(tex)
    if re.search(r"\\[vV]erbatim(?![a-zA-Z])", begin):
        tex.environments[name] = tex.environments["verbatim"]
    elif re.search(r"\\comment(?![a-zA-Z])", begin):
        tex.environments[name] = tex.environments["comment"]
    elif name not in tex.environments or (definer != "renewenvironment" and not _in_class(tex)):
        tex.commands[f"begin {name}"] = Macro(begin, parameters)
        tex.commands[f"end {name}"] = Macro(end)


def _in_class(tex: Interpreter) -> bool:
    """A document class defines the standard environments, whose meaning is known already."""
    return any(file.suffix == ".cls" for file in tex.input.files)


def _operator(tex: Interpreter, _: str) -> None:
    tex.input.accept("*")
    _define(tex, command_name(tex), Macro(f" {_body(tex)} "))


def _csname(tex: Interpreter, _: str) -> None:
    if (found := tex.input.until(_CSNAME_END)) and tex.knows(name := tex.plain(found[0])):
        tex.input.push(f"\\{name} ")


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(
        """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd
        NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand
        DeclareDocumentCommand""".split(),
        _new_command,
    ),
    **dict.fromkeys(["def", "gdef", "edef", "xdef"], _def),
    **dict.fromkeys(
        ["newenvironment", "renewenvironment", "NewDocumentEnvironment"], _new_environment
    ),
    "let": _let,
    "DeclareMathOperator": _operator,
    "csname": _csname,
}
