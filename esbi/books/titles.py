"""The titles by which a book's parts are known."""

import re

from esbi.core.words import FUNCTION_WORDS

_NUMBER = r"(?:(?:appendix|chapter|part) \w{1,5}[.:]? |[\d.]{1,8} |[A-Z]\. )?"


def _title(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_NUMBER}(?:{pattern})[.:]?", re.IGNORECASE)


INDEX = _title(
    r"(?:(?:the|an|general|subject|authors?|names?|terms?|concept|topic|topical|keyword|main"
    r"|alphabetical|analytical|combined|glossary|glossarial|pronouncing|complete|and) ){0,3}"
    r"index(?:es)?(?: (?:of|to) [^.\d]{1,60}| by \w+| (?:to|of) vol(?:s?\.|umes?) [\w ,.&]{1,20}"
    r"| (?:and|&) (?:\w+ )?(?:glossary|vocabulary|dictionary)| [IV]{1,3})?"
    r"(?:\.? ?(?:\[\w{1,3}\]|\*|\([^()]{0,40}(?:pages?|sections?|paragraphs?)\.?\)))?"
    r"|i n d e x|indices"
)
CONTENTS = _title(
    r"(?:(?:short|brief|detailed|analytical|full|general|(?:summary|synopsis) of) )?"
    r"(?:table of )?contents(?: at a glance| in brief| in detail"
    r"| of (?:the \w+ )?(?:vol|part|book)[\w .]{0,12})?(?:\[\d\])?"
    r"|(?:(?:list|table) of )?(?:(?:full-page )?illustrations|figures|tables|maps|plates)"
    r"(?: and \w+)?|list of (?:exercises|listings|algorithms|examples)"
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
_FRONT_MATTER = _title(r"(?:preface|foreword|introduction|acknowledge?ments|dedication)\.?$")
_DIVISION = re.compile(
    r"(?i:chapter|part|book|lecture|appendix) (?:\d+|[A-Z][A-Za-z-]*)(?:[.:]|$| [A-Z])"
)
_SECTION = re.compile(r"(?:§ ?\d+\.?|\d+(?:\.\d+)+\.?) [A-Z]")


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
    words = re.findall(r"[^\W\d_][\w'’-]*", line)
    if sum(map(len, words)) < len(line) / 2 or "=" in line:
        return False
    if (line.isupper() and len(line) > 3) or _SECTION.match(line):
        return True
    if _DIVISION.match(line) and (len(words) <= 2 or line[-1] != "."):
        return True
    is_exercise = line[0].isdigit() and line[-1] == "?"
    if line[-1] in '.:!"”)]' or is_exercise or not words[0][0].isupper():
        return False
    main = [word for word in words if word.lower() not in FUNCTION_WORDS]
    capitalised = sum(word[0].isupper() for word in main) >= max(0.75 * len(main), 1)
    return capitalised or (len(words) <= 6 and line[-1] != "?")
