"""Conditionals. A test that only TeX could work out counts as false."""

import re

from esbi.books.formats.latex.interpreter import Command, Interpreter
from esbi.books.formats.latex.macros import NO_VALUE, Macro, command_name

# Packages name commands "\if…" that take their branches in braces and have no \fi.
_BRANCHING = re.compile(
    r"\\(?:(?P<if>if(?!f\b|thenelse|def\b|undef\b|cs(?!name)|def[a-hj-z])[A-Za-z@]*+(?!\{))"
    r"|(?P<else>else)|(?P<fi>fi))(?![A-Za-z@])|(?P<body>\\begin\{document\})"
    r"|\\(?:newif|let)\s*\\[A-Za-z@]+(?:\s*=?\s*\\if[A-Za-z@]*)?|\\.|%.*"
)
_BRACE = re.compile(r"(?=\{)")
_NUMBERS = re.compile(r"\s*(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9}) ?")
_BLANK = re.compile(r"[ \t]*")
_NOT = re.compile(r"\\(?:not|NOT)\b")


def _if(tex: Interpreter, name: str) -> None:
    test = name.removeprefix("if")
    if test not in tex.switches and test not in ("true", "false") and tex.input.take(_BRACE):
        tex.unknown[name] += 1
        tex.input.skip("{{")
        return
    if not _holds(tex, test):
        _skip_branch(tex, name, to_else=True)
    tex.input.take(_BLANK)


def _holds(tex: Interpreter, test: str) -> bool:
    if test == "defined":
        return tex.knows(command_name(tex))
    if test == "x":
        return _meaning(tex, command_name(tex)) == _meaning(tex, command_name(tex))
    if test == "num" and (numbers := tex.input.take(_NUMBERS)):
        a, b = int(numbers[1]), int(numbers[3])
        return {"<": a < b, "=": a == b, ">": a > b}[numbers[2]]
    return tex.switches.get(test, tex.style.math if test == "mmode" else test in ("true", "pdf"))


def _meaning(tex: Interpreter, name: str) -> object:
    if name in ("empty", "@empty"):
        return Macro("")
    return tex.commands.get(name) or (name if len(name) == 1 else None)


def _skip_branch(tex: Interpreter, name: str, to_else: bool = False) -> None:
    if name in tex.not_conditionals:
        return
    depth = 0
    for count, found in enumerate(tex.input.ahead(_BRANCHING), 1):
        word = found.lastgroup
        if word == "body" and name not in ("iffalse", "else"):
            break
        if not depth and (word == "fi" or (word == "else" and to_else)):
            for _ in range(count):
                tex.input.until(_BRANCHING)
            return
        depth += (word == "if") - (word == "fi")
    # Any other may be a package's command that only has such a name.
    if name == "iffalse" and tex.input.in_file:
        raise tex.input.error(f"This \\{name} has no \\fi.", "Close the conditional.")
    if (
        name not in ("else", "if", "ifx", "ifnum", "ifdim", "iffalse")
        and name[2:] not in tex.switches
    ):
        tex.not_conditionals.add(name)
    elif not tex.input.in_package:
        tex.input.count_search()


def _new_if(tex: Interpreter, _: str) -> None:
    switch = command_name(tex).removeprefix("if")
    tex.switches[switch] = False

    def turn(tex: Interpreter, name: str) -> None:
        tex.switches[switch] = name.endswith("true")

    tex.commands[f"{switch}true"] = tex.commands[f"{switch}false"] = turn


def _set(tex: Interpreter, name: str) -> None:
    switch = tex.input.argument()
    value = tex.input.argument() if name.startswith("set") else name
    tex.switches[switch] = value.strip().endswith("true")


def _choose(tex: Interpreter, first: bool) -> None:
    tex.input.push(tex.input.skip("{{")[not first])


def _if_then_else(tex: Interpreter, _: str) -> None:
    test = tex.input.argument()
    negated = len(_NOT.findall(test)) % 2 == 1
    with tex.input.only(_NOT.sub("", test).strip().removeprefix("{")):
        kind = command_name(tex)
        if kind == "equal":
            a, b = tex.input.skip("{{")
            holds = a == b or (bool(a) == bool(b) and tex.plain(a) == tex.plain(b))
        elif kind == "isempty":
            holds = not tex.input.argument()
        elif kind == "isundefined":
            holds = not tex.knows(command_name(tex))
        else:
            holds = kind == "boolean" and tex.switches.get(tex.input.argument(), False)
    _choose(tex, holds != negated)


def _if_value(tex: Interpreter, name: str) -> None:
    test, branches = re.split(r"(?=TF$|(?<!T)F$|T$)", name)
    value = tex.input.argument().strip()
    holds = bool(value) if test == "IfBoolean" else (value == NO_VALUE) == (test == "IfNoValue")
    texts = {branch: tex.input.argument() for branch in branches}
    tex.input.push(texts.get("T" if holds else "F", ""))


def _if_next(tex: Interpreter, _: str) -> None:
    character, yes, no = tex.input.skip("{{{")
    tex.input.push(yes if tex.input.sees(character) else no)


def _if_star(tex: Interpreter, _: str) -> None:
    yes, no = tex.input.skip("{{")
    tex.input.push(yes if tex.input.accept("*") else no)


def _if_defined(tex: Interpreter, name: str) -> None:
    _choose(tex, tex.knows(command_name(tex)) != ("undef" in name))


def _if_empty(tex: Interpreter, _: str) -> None:
    _choose(tex, tex.commands.get(command_name(tex), Macro("")) == Macro(""))


def _if_equal(tex: Interpreter, _: str) -> None:
    a, b = tex.input.skip("{{")
    _choose(tex, tex.plain(a) == tex.plain(b))


def _false_after(shape: str) -> Command:
    def choose(tex: Interpreter, _: str) -> None:
        tex.input.skip(shape)
        _choose(tex, False)

    return choose


def _if_switch(tex: Interpreter, _: str) -> None:
    _choose(tex, tex.switches.get(tex.input.argument(), False))


COMMANDS: dict[str, Command] = {
    "if": _if,
    "else": _skip_branch,
    "newif": _new_if,
    "ifthenelse": _if_then_else,
    "@ifnextchar": _if_next,
    "@ifstar": _if_star,
    "@ifundefined": lambda tex, _: _choose(tex, not tex.knows(tex.input.argument())),
    "iftoggle": _if_switch,
    "ifbool": _if_switch,
    **dict.fromkeys(["ifdef", "ifundef", "ifcsdef", "ifcsundef", "ifdefmacro"], _if_defined),
    **dict.fromkeys(["ifdefempty", "ifdefvoid", "ifcsempty", "ifcsvoid"], _if_empty),
    **dict.fromkeys(["ifstrequal", "ifdefstring", "ifdefequal", "IfStrEq", "IfEq"], _if_equal),
    **dict.fromkeys(["ifnumcomp", "ifdimcomp"], _false_after("{{{")),
    **dict.fromkeys(
        "ifnumequal ifnumgreater ifnumless IfSubStr IfBeginWith @ifpackagewith".split(),
        _false_after("{{"),
    ),
    **dict.fromkeys(
        "ifboolexpr ifnumodd iflanguage @ifpackageloaded @ifclassloaded".split(), _false_after("{")
    ),
    **dict.fromkeys(
        ["ifstrempty", "ifblank"], lambda tex, _: _choose(tex, not tex.input.argument().strip())
    ),
    **dict.fromkeys(
        """newboolean newtoggle newbool setboolean settoggle setbool toggletrue togglefalse booltrue
        boolfalse""".split(),
        _set,
    ),
    **{
        f"If{test}{branches}": _if_value
        for test in ("NoValue", "Value", "Boolean")
        for branches in ("TF", "T", "F")
    },
}
