"""A spreadsheet's cell as its author sees it, and as they typed it before it was converted."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|am/pm|y+|m+|d+|h+|s+|e[+-]0+)'
    r"|(?:[#0]+ )?[#0?]+/[#0?\d]+|[#0?][#0?,]*(?:\.[#0?]*,*)?|\.[#0?]+|.",
    re.DOTALL,
)
_SECTION_END = re.compile(r';(?=(?:[^"]*"[^"]*")*[^"]*$)')
_REGIONAL_DATE = ("mm-dd-yy", "m/d/yy h:mm", "General")
"""Each computer shows these in its own way, so they are given as year, month and day."""
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
_MONTH_NAMES = """January February March April May June July August September October November
    December""".split()
_DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = [name[:3].lower() for name in _MONTH_NAMES]
_DATE = re.compile(
    r"(?P<day>\d\d?)[-. /]+(?P<month>[a-z]{3})|(?P<first>[a-z]{3})[-. /]+(?P<second>\d\d?)"
    r"|\d{4}-(?P<a>\d\d)-(?P<b>\d\d)|(?P<c>\d\d?)[/.](?P<d>\d\d?)[/.]\d{2,4}"
)

_Moment = datetime.datetime | datetime.date | datetime.time | datetime.timedelta


def shown(value: object, number_format: str) -> str:
    """The value in an XLSX number format, with English names and separators."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return (
            _general(value) if number_format in ("General", "@") else _number(value, number_format)
        )
    if isinstance(value, _Moment):
        if number_format in _REGIONAL_DATE:
            return str(value).removesuffix(" 00:00:00")
        return _moment(value, _TOKEN.findall(_SECTION_END.split(number_format)[0]))
    return "" if value is None else str(value).replace("\r\n", "\n")


def typed_pages(text: str) -> str | None:
    """The range that a spreadsheet has turned into a date, or else the text as it is.

    None if it could have been either of two: 21 March is "3-21", or "21-3" for 21 to 23.
    """
    date = _DATE.fullmatch(text.strip().lower())
    parts = [part for part in date.groups() if part] if date else []
    if not parts or not all(part.isdecimal() or part in _MONTHS for part in parts):
        return text
    low, high = sorted(int(p) if p.isdecimal() else _MONTHS.index(p) + 1 for p in parts)
    # A whole date on the first of a month may have been typed as a month and a year.
    whole = all(part.isdecimal() for part in parts)
    shortened = 10 <= high <= 31 and high % 10 < low < 10
    return None if shortened or (whole and low == 1) else f"{low}-{high}"


def _general(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}.get(token[0], token)


def _number(value: float, number_format: str) -> str:
    sections = _SECTION_END.split(number_format)
    own = 1 if value < 0 else 2 if value == 0 else 0
    tokens = _TOKEN.findall(sections[own] if own < len(sections) else sections[0])
    sign = "-" if value < 0 and len(sections) == 1 else ""
    number = Decimal(_general(abs(value))) * 100 ** tokens.count("%")
    places = [token for token in tokens if token.lstrip(".")[:1] in ("#", "0", "?")]
    # Digits dealt out to several places, or a format that depends on a test.
    if len(places) > 1 or re.search(r"\[[<>=]", number_format):
        return _general(value)
    power = number.adjusted() if re.search(r"(?i)[0#]e[+-]0", number_format) and number else 0
    parts = []
    for token in tokens:
        if token in places:
            write = _fraction if "/" in token else _decimal
            parts.append(write(number.scaleb(-power), token))
        elif token[:2].lower() in ("e+", "e-"):
            parts.append(f"E{power:+0{len(token) - 1}d}")
        else:
            parts.append(_general(abs(value)) if token.lower() == "general" else _literal(token))
    return sign + "".join(parts).strip()


def _decimal(number: Decimal, pattern: str) -> str:
    digits = pattern.rstrip(",")
    whole, _, tail = digits.partition(".")
    number = number.scaleb(3 * (len(digits) - len(pattern)))
    number = number.quantize(Decimal(1).scaleb(-len(tail)), context=_EXACT)
    units, _, decimals = f"{number:{',' * (',' in whole)}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(tail.count("0"), "0")
    return units.lstrip("0").zfill(whole.count("0")) + (decimals and f".{decimals}")


def _fraction(number: Decimal, pattern: str) -> str:
    under = pattern.partition("/")[2]
    if under.isdecimal() and int(under):
        top, bottom = round(number * int(under)), int(under)
    else:
        top, bottom = Fraction(number).limit_denominator(10 ** len(under) - 1).as_integer_ratio()
    whole, top = divmod(top, bottom) if " " in pattern else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _moment(value: _Moment, tokens: list[str]) -> str:
    day_one = datetime.datetime(1899, 12, 30)
    if isinstance(value, datetime.timedelta):
        when = day_one + value
    elif isinstance(value, datetime.time):
        when = datetime.datetime.combine(day_one, value)
    else:
        when = datetime.datetime(*value.timetuple()[:6])
    codes = [token.lower() for token in tokens]
    elapsed = round((when - day_one).total_seconds())
    hour = (when.hour - 1) % 12 + 1 if "am/pm" in codes else when.hour
    fields = [at for at, code in enumerate(codes) if re.fullmatch(r"[ymdhs]+|\[[hms]+\]", code)]
    units = ["", *(codes[at].lstrip("[")[0] for at in fields), ""]
    parts = list(map(_literal, tokens))
    for at, before, unit, after in zip(fields, units, units[1:], units[2:], strict=False):
        code = codes[at].strip("[]")
        if codes[at][0] == "[":
            parts[at] = str(elapsed // {"h": 3600, "m": 60}.get(unit, 1)).zfill(len(code))
        elif unit == "y":
            parts[at] = str(when.year)[-2 if len(code) < 3 else 0 :]
        elif len(code) > 2 and unit in "md":
            name = _MONTH_NAMES[when.month - 1] if unit == "m" else _DAY_NAMES[when.weekday()]
            parts[at] = name[: {3: 3, 5: 1}.get(len(code))]
        else:
            month = when.minute if before == "h" or after == "s" else when.month
            amount = {"m": month, "d": when.day, "h": hour, "s": when.second}[unit]
            parts[at] = str(amount).zfill(len(code))
    return "".join(parts).replace("am/pm", "AM/PM").replace("AM/PM", "AP"[when.hour // 12] + "M")
