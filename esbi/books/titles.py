"""The titles by which a book's parts are known."""

import re

from esbi.core.words import FUNCTION_WORDS, words

_NUMBER = r"(?:(?:appendix|chapter|part) \w{1,5}[.:]? |[\d.]{1,8} |[A-Z]\. )?"


def _title(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_NUMBER}(?:{pattern})[.:]?", re.IGNORECASE)


_INDEX_SUFFIX = (
    r"(?:[.,]? ?(?:\[[\w. ]{1,9}\]|[*†]|\([^()]{0,60}\)|&c|etc|[—–-]+ ?cont(?:inued|d?)))?"
)
INDEX = _title(
    r"(?:(?:the|an|general|subject|authors?|names?|terms?|concept|topic|topical|keyword|main"
    r"|alphabetical|analytical|combined|glossary|glossarial|pronouncing|complete|and) ){0,3}"
    r"index(?:es)?(?: (?:of|to) [^.\d]{1,60}| by \w+| (?:to|of) vol(?:s?\.|umes?) [\w ,.&]{1,20}"
    r"| (?:and|&) (?:\w+ )?(?:glossary|vocabulary|dictionary)| [IV]{1,3})?"
    rf"{_INDEX_SUFFIX}|i n d e x|indices"
    r"|(?:sach|namen|personen|stichwort|schlagwort|autoren|orts|zaken|trefwoorden|sak)s?"
    r"(?:-? ?und \w+)?(?:register|verzeichnis|index)"
    r"|index (?:alphabétique|analytique|des \w+|rerum|nominum)|table (?:alphabétique|analytique)"
    r"|[ií]ndice (?:alfab[eé]tico|anal[ií]tico|remissivo|de materias|dei nomi)"
)
MAYBE_INDEX = _title(r"(?:[\w'’&,-]+ ){0,6}index(?:es)?(?:[.:,]? ?[—–-]* ?[^\d]{1,50})?|register")
"""Such as "Function and Variable Index", but also "Refractive Index": what follows must tell."""
CONTENTS = _title(
    r"(?:(?:short|brief|detailed|analytical|full|general|(?:summary|synopsis) of) )?"
    r"(?:table of )?contents(?: at a glance| in brief| in detail"
    r"| of (?:the \w+ )?(?:vol|part|book)[\w .]{0,12})?(?:\[\d\])?"
    r"|inhalt(?:sverzeichnis|sübersicht)?|(?:abbildungs|tabellen)verzeichnis|inhoud(?:sopgave)?"
    r"|table des matières|sommaire|sommario|sumário|(?:tabla de )?contenidos?|[ií]ndice general"
    r"|(?:(?:list|table) of )?(?:(?:full-page )?illustrations|figures|tables|maps|plates)"
    r"(?: and \w+)?|(?:table of )?cases cited|table of cases"
    r"|list of (?:exercises|listings|algorithms|examples)"
)
BIBLIOGRAPHY = _title(
    r"(?:(?:select|selected|general|additional|further|suggested|recommended|supplementary) )?"
    r"(?:bibliography|references|readings?|sources)(?: (?:and|for) (?:further reading|notes))?"
    r"|(?:works|literature|references) (?:cited|consulted)|reading list"
    r"|(?:suggestions )?for further reading"
)
NOTES = _title(r"(?:foot|end)-?notes")
BACK_MATTER = _title(
    r"the end|finis|(?:foot|end)?notes|appendix.{0,60}|colophon|errata|glossary|bibliography"
    r"|about the authors?|acknowledge?ments|advertisements?"
)
_FRONT_MATTER = _title(
    r"(?:preface|foreword|introduction|acknowledge?ments|dedication|front ?matter)\.?$"
)
_DIVISION = re.compile(
    r"(?i:chapter|part|book|lecture|appendix) (?:\d+|[A-Z][A-Za-z-]*)(?:[.:]|$| [A-Z])"
)
_NUMBERING = re.compile(r"chapter|part|section|book|appendix|\d+|[ivxl]+")
_SECTION = re.compile(r"(?:§ ?\d+\.?|\d+(?:\.\d+)+\.?) [A-Z]")


def title_key(line: str) -> str:
    """The wording without its numbering, which contents and heading often give differently."""
    found = words(line[:120])
    return " ".join(word for word in found if not _NUMBERING.fullmatch(word)) or " ".join(found)


def names_a_part(line: str) -> bool:
    return any(part.match(line) for part in (_DIVISION, _SECTION, _FRONT_MATTER))


def top_heading(line: str) -> bool:
    return line.isupper() or _DIVISION.match(line) is not None


def looks_like_heading(line: str) -> bool:
    """Whether a paragraph with no markup is short, unpunctuated and capitalised like a title."""
    if (
        not 0 < len(line) <= (160 if line.isupper() else 100)
        or line[-1] in ",;"
        or not (line[0].isalnum() or line[0] == "§")
    ):
        return False
    found = re.findall(r"[^\W\d_][\w'’-]*", line)
    if sum(map(len, found)) < len(line) / 2 or "=" in line:
        return False
    if (line.isupper() and len(line) > 3) or _SECTION.match(line):
        return True
    if _DIVISION.match(line) and (len(found) <= 2 or line[-1] != "."):
        return True
    is_exercise = line[0].isdigit() and line[-1] == "?"
    if line[-1] in '.:!"”)]' or is_exercise or not found[0][0].isupper():
        return False
    main = [word for word in found if word.lower() not in FUNCTION_WORDS]
    capitalised = sum(word[0].isupper() for word in main) >= max(0.75 * len(main), 1)
    return capitalised or (len(found) <= 6 and line[-1] != "?")
