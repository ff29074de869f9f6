"""The two numbers of an English noun. Every word here is in lower case."""

import re
from functools import lru_cache

from esbi.core.words import FUNCTION_WORDS


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


IRREGULAR = _pairs(
    """children:child feet:foot teeth:tooth geese:goose mice:mouse lice:louse oxen:ox men:man
    women:woman criteria:criterion phenomena:phenomenon indices:index matrices:matrix
    vertices:vertex appendices:appendix stimuli:stimulus nuclei:nucleus radii:radius foci:focus
    fungi:fungus genera:genus corpora:corpus strata:stratum bacteria:bacterium ganglia:ganglion
    maxima:maximum minima:minimum automata:automaton spectra:spectrum loci:locus cortices:cortex
    apices:apex codices:codex vortices:vortex simplices:simplex helices:helix radices:radix
    cervices:cervix calyces:calyx larynges:larynx phalanges:phalanx foramina:foramen
    stomata:stoma schemata:schema stigmata:stigma lemmata:lemma mitochondria:mitochondrion
    taxa:taxon ova:ovum quizzes:quiz cherubim:cherub"""
)
"""Plurals that are nothing else."""
_SAME_WORD = _pairs("people:person dice:die pence:penny brethren:brother viscera:viscus")
"""Plurals that are a word of their own too, so that only a search joins them."""
_NO_PLURAL = frozenset(
    """news means series species physics ethics mechanics politics gas lens bias atlas canvas
    alias iris pancreas bus yes chaos cosmos rhinoceros omen amen ammonia magnesia""".split()
)
_ENDINGS = (
    ("s", ""), ("ies", "y"), ("es", ""), ("ses", "sis"), ("xes", "xis"), ("ves", "f"),
    ("ves", "fe"), ("men", "man"), ("ae", "a"), ("eaux", "eau"), ("children", "child"),
    ("feet", "foot"), ("teeth", "tooth"), ("mice", "mouse"),
)  # fmt: skip
_VES = re.compile(r"(?:(?:ca|ha|she|se|^e|wo)l|lea|loa|hoo|thie|shea|scar|dwar|whar)ves$")
# What the singular and the plural less its "s" may still differ in, and what stands for both.
_LEVELLED = [
    (re.compile(ending), common)
    for ending, common in (
        (r"ie$", "y"), (r"(ss|ch|sh|zz|tz|..o|x)e$|(x)i$", r"\1\2"), (r"si$", "se"),
        (r"(?<=..)use$|(?<=..[^u])i$", "u"), (r"(?<=...)um$", "a"), (r"(?<=edr|ozo)on$", "a"),
    )
]  # fmt: skip


def possible_singulars(word: str) -> list[str]:
    """Every word that this could be the plural of; only a text can tell "base" from "basis"."""
    if word in IRREGULAR:
        return [IRREGULAR[word]]
    if len(word) < 3 or word in _NO_PLURAL or word in FUNCTION_WORDS or word.endswith(("ss", "'s")):
        return []
    return [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]


@lru_cache(maxsize=200_000)
def number_key(word: str) -> str:
    """The same for the two numbers of a word, with no text to go by. It need not be a word."""
    word = _SAME_WORD.get(word.removesuffix("s"), word)
    singulars = possible_singulars(word)
    if known := _NO_PLURAL.intersection(singulars):
        return min(known)
    if word in _NO_PLURAL:
        return word
    if word == "lives" or word.endswith(("wives", "knives")):
        word = word[:-3] + "fe"
    elif singulars:
        word = singulars[0].removesuffix("s") if singulars[0].endswith("us") else singulars[0]
    # So "specimens" ends where "specimen" does, and "leaves" where "leave" and "leaf" do.
    word = word[:-3] + "man" if word.endswith("men") else word
    word = word[:-2] + "f" if _VES.search(f"{word}s") else word
    for ending, common in _LEVELLED:
        word = ending.sub(common, word)
    return word
