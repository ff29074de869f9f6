"""The book's own commands and environments."""

import re
from dataclasses import dataclass, field, replace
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
_COMMAND = re.compile(r"\\([A-Za-z@]+)")
_INTERNAL = re.compile(
    r"\\(?:(?!@ifnextchar|@ifstar)[A-Za-z]*@[A-Za-z@]|[a-z_]+_[a-z_]+:|csname|futurelet|catcode|setbox"
    r"|expandafter|afterassignment|advance)"
)
_MOST_FOLLOWED = 100
_ENDED = re.compile(r"\\end ?\{([^{}]+)\}|\\end(?!csname|group)([a-z]+)")
_EXPANDED_ARGUMENT = re.compile(r"((?:\\[A-Za-z@]+\s*)+?)\\expandafter\s*(?=\{)")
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
    from_package: bool = field(default=False, compare=False)

    def __call__(self, tex: Interpreter, name: str) -> None:
        if self.from_package and _is_opaque(tex, name):
            self._as_unknown(tex, name)
            return
        if tex.input.depth > MAX_NESTING / 2 and _may_stop_itself(tex, self, name):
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

    def _as_unknown(self, tex: Interpreter, name: str) -> None:
        if self.parameters[:1] and self.parameters[0].kind == "o":
            tex.input.option()
        if tex.has_standard(name):
            tex.execute_standard(name)
        else:
            tex.skip_settings()


def _is_opaque(tex: Interpreter, name: str) -> bool:
    """Whether a package's macro works through TeX's internals, and makes no index mark."""
    if name not in tex.opaque:
        seen, waiting, internal = {name}, [name], False
        while waiting:
            if isinstance(macro := tex.commands.get(waiting.pop()), Macro):
                used = set(_COMMAND.findall(macro.body))
                internal = internal or bool(macro.from_package and _INTERNAL.search(macro.body))
                waiting += used - seen
                seen |= used
        tex.opaque[name] = internal and not (
            seen & {"index", "sindex"} and len(seen) < _MOST_FOLLOWED
        )
    return tex.opaque[name]


def _may_stop_itself(tex: Interpreter, macro: Macro, name: str) -> bool:
    """Whether it has a test, a delimiter or a command that TeX might use to end its loop."""
    used = _COMMAND.findall(macro.body)
    return (
        macro.from_package
        or "@" in name
        or any(parameter.kind == "u" for parameter in macro.parameters)
        or any(other.lower().startswith("if") or not tex.commands.get(other) for other in used)
    )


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
    if isinstance(command, Macro):
        internal = _INTERNAL.search(command.body)
        # A known command that is redefined in TeX's own terms still means what it did.
        if internal and (
            tex.has_standard(name) or not isinstance(tex.commands.get(name, command), Macro)
        ):
            return
        command = replace(command, from_package=command.from_package or tex.input.in_package)
        for ended in _ENDED.findall(command.body):
            tex.closers["".join(ended)].add(name)
    elif tex.input.in_package and tex.knows(name):
        return
    if name not in _KEPT and name not in COMMANDS and name not in ("else", "fi"):
        tex.commands[name] = command
        tex.opaque.pop(name, None)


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
    elif tex.input.in_package and _INTERNAL.search(begin + end) and "\\index" not in begin:
        return
    elif name not in tex.environments or (definer != "renewenvironment" and not _in_class(tex)):
        _define(tex, f"begin {name}", Macro(begin, parameters))
        _define(tex, f"end {name}", Macro(end))


def _in_class(tex: Interpreter) -> bool:
    """A document class defines the standard environments, whose meaning is known already."""
    return any(file.suffix == ".cls" for file in tex.input.files)


def _operator(tex: Interpreter, _: str) -> None:
    tex.input.accept("*")
    _define(tex, command_name(tex), Macro(f" {_body(tex)} "))


def _expand_after(tex: Interpreter, _: str) -> None:
    """Its everyday use: a macro's text as another's argument."""
    if found := tex.input.take(_EXPANDED_ARGUMENT):
        argument = tex.input.argument()
        first = _COMMAND.match(argument)
        macro = tex.commands.get(first[1]) if first else None
        if first and isinstance(macro, Macro) and not macro.parameters:
            argument = macro.body + argument[first.end() :]
        commands = found[1].replace("\\expandafter", "")
        tex.input.push(f"{commands}{{{argument}}}")


def _csname(tex: Interpreter, _: str) -> None:
    if (found := tex.input.until(_CSNAME_END)) and tex.knows(name := tex.plain(found[0])):
        tex.input.push(f"\\{name} ")


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(
        """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd
        NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand
        DeclareDocumentCommand renewrobustcmd providerobustcmd
        NewExpandableDocumentCommand""".split(),
        _new_command,
    ),
    **dict.fromkeys(["def", "gdef", "edef", "xdef"], _def),
    **dict.fromkeys(
        [
            "newenvironment",
            "renewenvironment",
            "NewDocumentEnvironment",
            "RenewDocumentEnvironment",
        ],
        _new_environment,
    ),
    **dict.fromkeys(["let", "LetLtxMacro", "NewCommandCopy"], _let),
    "DeclareMathOperator": _operator,
    "csname": _csname,
    "expandafter": _expand_after,
}
