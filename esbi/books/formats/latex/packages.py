"""What the commands of common packages print: quantities, chemical formulas and glossary terms."""

import re

from esbi.books.formats.latex.interpreter import Command, Interpreter
from esbi.core.shifts import Shift, shifted


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_PREFIXES = _pairs(
    """atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d deca=da hecto=h kilo=k mega=M
    giga=G tera=T peta=P exa=E kibi=Ki mebi=Mi gibi=Gi tebi=Ti"""
)
_UNITS = _pairs(
    """metre=m meter=m gram=g kilogram=kg second=s ampere=A kelvin=K mole=mol candela=cd hertz=Hz
    newton=N pascal=Pa joule=J watt=W coulomb=C volt=V farad=F ohm=Ω siemens=S weber=Wb tesla=T
    henry=H lumen=lm lux=lx becquerel=Bq gray=Gy sievert=Sv katal=kat radian=rad steradian=sr
    degreeCelsius=°C celsius=°C degree=° arcminute=′ arcsecond=″ minute=min hour=h day=d litre=L
    liter=L tonne=t hectare=ha electronvolt=eV dalton=Da astronomicalunit=au bel=B decibel=dB
    neper=Np bar=bar angstrom=Å barn=b knot=kn percent=% bit=bit byte=B um=μm us=μs uA=μA ug=μg
    uL=μL umol=μmol uF=μF kohm=kΩ Mohm=MΩ"""
)
_UNIT_PART = re.compile(r"\\(?:tothe|raiseto)\s*\{([^{}]*)\}|\\([A-Za-z]+)\s*")
_EXPONENT = re.compile(r"([\d.,]*)[eEdD]\+?(-?\d+)")
_ATOM_COUNT = re.compile(
    r"(?<=[A-Za-z)\]])_?\{?(\d+)\}?(?![+-](?:\s|$))|\^\{?(\d*[+-]?)\}?|(?<=[A-Za-z)\]])(\d?[+-])(?=\s|$)"
)
_KEY = r"(?<![\w-]){}\s*=\s*(?:\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}|([^,]*))"


def _unit(tex: Interpreter, source: str) -> str:
    """siunitx's \\kilo\\metre\\per\\hour, or a unit that is written out."""
    if _UNIT_PART.sub("", source).strip():
        spelled = _UNIT_PART.sub(lambda m: (_PREFIXES | _UNITS).get(m[2] or "", m[0]), source)
        return tex.plain(spelled.replace("%", "\\%").replace(".", " "), math=True)
    units: list[tuple[str, str, str]] = []
    prefix = sign = power = ""
    for to_the, name in _UNIT_PART.findall(source):
        if name in _PREFIXES:
            prefix = _PREFIXES[name]
        elif name in ("per", "square", "cubic"):
            sign, power = (
                "-" if name == "per" else sign,
                {"square": "2", "cubic": "3"}.get(name, power),
            )
        elif (to_the or name in ("squared", "cubed")) and units:
            units[-1] = (*units[-1][:2], to_the or ("2" if name == "squared" else "3"))
        else:
            own = tex.plain(f"\\{name}") if name in tex.units else _UNITS.get(name, name)
            units.append((prefix + own, sign, power))
            prefix = sign = power = ""
    return " ".join(
        unit + shifted(sign + (power or "1" * len(sign)), Shift.RAISED)
        for unit, sign, power in units
    )


def _number(tex: Interpreter, source: str) -> str:
    text = tex.plain(source.replace("+-", " ± "), math=True)
    return _EXPONENT.sub(lambda m: f"{m[1] and f'{m[1]} × '}10{shifted(m[2], Shift.RAISED)}", text)


def _quantity(numbers: int, has_unit: bool) -> Command:
    def write(tex: Interpreter, name: str) -> None:
        value = tex.input.option()
        found = tex.input.skip("{" * numbers)
        if name == "qty" and not (tex.input.sees("{") or tex.input.sees("[")):
            tex.input.push("".join(found))  # The brackets of the physics package.
            return
        if name == "unit" and value and "=" not in value:
            found = [value]  # As the units package has it.
        unit = _unit(tex, tex.input.skip("[{")[0]) if has_unit else ""
        gap = "" if unit in ("", "°") else " "
        parts = [
            f"{_number(tex, part)}{gap}{unit}" for listed in found for part in listed.split(";")
        ]
        joint = " to " if name.endswith("range") else " and "
        tex.write(joint.join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or unit)

    return write


def _declare_unit(tex: Interpreter, _: str) -> None:
    name, source = tex.input.skip("[{{")
    symbol = _unit(tex, source)
    tex.units.add(name := name.strip().removeprefix("\\"))
    tex.commands[name] = lambda tex, _: tex.write(symbol)


def _angle(tex: Interpreter, _: str) -> None:
    parts = zip(tex.input.skip("[{")[0].split(";"), "°′″", strict=False)
    tex.write("".join(_number(tex, part) + sign for part, sign in parts if part))


def _chemical(tex: Interpreter, _: str) -> None:
    source = tex.input.skip("[{")[0].replace("<=>", "⇌").replace("->", "→")
    written = _ATOM_COUNT.sub(
        lambda m: (
            shifted(m[1], Shift.LOWERED) if m[1] else shifted(m[2] or m[3] or "", Shift.RAISED)
        ),
        source,
    )
    tex.input.push(f"{{{written}}}")


def _define_term(tex: Interpreter, name: str) -> None:
    """A glossary's entry or an acronym, with its short and its long form."""
    if name in ("newglossaryentry", "DeclareAcronym"):
        key, settings = tex.input.skip("{{")
        found = {
            field: (match[1] or match[2] or "").strip()
            for field in ("name", "text", "short", "long")
            if (match := re.search(_KEY.format(field), settings))
        }
        short = found.get("text") or found.get("name") or found.get("short", key)
        long = found.get("long", "")
    elif name in ("acro", "acrodef"):
        key, short, long = tex.input.argument(), tex.input.option() or "", tex.input.argument()
    else:
        key, short, long = tex.input.skip("[{{{")
    tex.glossary[key] = (short or key, long)
    if name == "acro":
        tex.input.push(f"\\par {short or key}: {long}")


def _term(form: str) -> Command:
    """`form` is "short", "long", "full", or "first" for the full form the first time only."""

    def write(tex: Interpreter, name: str) -> None:
        (key,) = tex.input.skip("*[{")
        short, long = tex.glossary.get(key, (key, ""))
        ending = "s" * name.endswith(("p", "pl"))
        is_full = form == "full" or (form == "first" and key not in tex.terms_used)
        if long and is_full:
            tex.terms_used.add(key)
            text = f"{long}{ending} ({short}{ending})"
        else:
            text = (long if form == "long" and long else short) + ending
        tex.input.push(f"{{{text[:1].upper() + text[1:] if name[0].isupper() else text}}}")

    return write


def _ordinal(tex: Interpreter, _: str) -> None:
    number = tex.plain(tex.input.argument())
    ending = (
        "th" if number[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1:], "th")
    )
    tex.write(number + ending)


_TERMS = {
    "first": "gls glspl ac acp",
    "short": "acs acsp acrshort acrshortpl glstext glsentrytext glsentryname glsentryshort glsname",
    "long": "acl aclp acrlong acrlongpl glsentrylong",
    "full": "acf acfp acrfull acrfullpl",
}
COMMANDS: dict[str, Command] = {
    **dict.fromkeys(["SI", "qty", "SIlist", "qtylist"], _quantity(1, has_unit=True)),
    **dict.fromkeys(["SIrange", "qtyrange"], _quantity(2, has_unit=True)),
    **dict.fromkeys(["num", "numlist", "tablenum", "numprint"], _quantity(1, has_unit=False)),
    **dict.fromkeys(["si", "unit"], _quantity(0, has_unit=True)),
    **dict.fromkeys(["ce", "ch"], _chemical),
    **dict.fromkeys(
        "newglossaryentry newacronym newabbreviation DeclareAcronym acro acrodef".split(),
        _define_term,
    ),
    **{
        spelled: _term(form)
        for form, names in _TERMS.items()
        for name in names.split()
        for spelled in (name, name.capitalize())
    },
    "numrange": _quantity(2, has_unit=False),
    "DeclareSIUnit": _declare_unit,
    "ang": _angle,
    "nth": _ordinal,
}
