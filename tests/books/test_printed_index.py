import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.printed_index.entries import IndexLine, parse_index
from tests.books.helpers import rows


def parse(text):
    lines = text.replace("¬", "\ufffe").split("\n")
    return parse_index(IndexLine(line, len(line) - len(line.lstrip())) for line in lines)


LAYOUTS = {
    "indented, with locators that wrap to the same indent": (
        "Eel,\n  of rivers, 2, 6;\n  young, 30-31\n\nGull, 8-9, 14,\n  116, 121;\n  nests of, 5",
        ["Eel|of rivers|2, 6", "Eel|young|30-31", "Gull||8-9, 14, 116, 121", "Gull|nests of|5"],
    ),
    "a short heading whose comma waits for a sub-entry": (
        "Avocet,\n  2\nBittern,\n  3\nCoot,\n  4\nEel,\n  of rivers, 6\nGull,\n  8",
        ["Avocet||2", "Bittern||3", "Coot||4", "Eel|of rivers|6", "Gull||8"],
    ),
    "commands sorted among words in small letters": (
        "\\and, 1\narray, 2\n\\bar, 3\nbold, 4\n\\cos, 5",
        ["\\and||1", "array||2", "\\bar||3", "bold||4", "\\cos||5"],
    ),
    "three levels": (
        "birds\n  waders, 3\n    curlew, 4\n  terns, 9\ncrabs, 2",
        ["birds|waders|3", "birds|waders, curlew|4", "birds|terns|9", "crabs||2"],
    ),
    "first sub-entry on the heading's line": (
        "Bank: first, 167\n  second, 203\nFloods: 1837, 262\n  1857, 336",
        ["Bank|first|167", "Bank|second|203", "Floods|1837|262", "Floods|1857|336"],
    ),
    "a colon in a title": (
        "Mud: A History, 4\nstd::vector, 9",
        ["Mud: A History||4", "std::vector||9"],
    ),
    "sub-entries at the margin": (
        "Ants:\nof the shore, 21.\nNorthern, with wings that are shed in the first autumn,\n"
        "44.\n\nBees, 3.",
        [
            "Ants|of the shore|21",
            "Ants|Northern, with wings that are shed in the first autumn|44",
            "Bees||3",
        ],
    ),
    "indents lost": (
        "Ants, 2\nof the shore, 21\nwinged, 4\nBees, 3\nCrabs\nshell of, 8\nDunlin, 9",
        [
            "Ants||2",
            "Ants|of the shore|21",
            "Ants|winged|4",
            "Bees||3",
            "Crabs|shell of|8",
            "Dunlin||9",
        ],
    ),
    "indents lost, but a paragraph to each heading": (
        "ants, 2\nwinged, 4\n\naphids, 3\n\nbees\nSolitary, 8\n\ncrabs, 9",
        ["ants||2", "ants|winged|4", "aphids||3", "bees|Solitary|8", "crabs||9"],
    ),
    "small letters that keep the alphabet": (
        "Adams, 2\nants, 21\nBaird, 3\nbees, 8\nCook, 9",
        ["Adams||2", "ants||21", "Baird||3", "bees||8", "Cook||9"],
    ),
    "run in, with a hanging indent": (
        "marsh, 3, 9; birds of, 12; draining of\n   the upper, 14-16; plants\n   of, 20,\n"
        "   22. See also mud; salt pans\nmud, 4",
        [
            "marsh||3, 9|also mud, salt pans",
            "marsh|birds of|12",
            "marsh|draining of the upper|14-16",
            "marsh|plants of|20, 22",
            "mud||4",
        ],
    ),
    "run in, after a colon": (
        "marsh: birds of, 12; draining, 14 (see also dykes); plants of, 20",
        ["marsh|birds of|12", "marsh|draining|14|also dykes", "marsh|plants of|20"],
    ),
    "run in, with no locators": (
        "Adams, Mr., on the migration of the wading birds; on the intelligence\nof crows.\n\n"
        "Admiral butterfly.\n\nAfrica, South, birds of; North, fish of.",
        [
            "Adams, Mr.|on the migration of the wading birds",
            "Adams, Mr.|on the intelligence of crows",
            "Admiral butterfly",
            "Africa|South, birds of",
            "Africa|North, fish of",
        ],
    ),
    "run in, with commas alone": (
        "Adams, John, 12, on trade, 14-16, note, 20, dies, 30",
        ["Adams, John||12", "Adams, John|on trade|14-16 note, 20", "Adams, John|dies|30"],
    ),
    "a locator that is not understood": (
        "ants, 12, 3O, 45\nbees, 7, etc.",
        ["ants||12, 3O, 45", "bees||7 etc."],
    ),
    "dashes for the heading": (
        "Oyster, 4\n—— beds, 5\n—— —— dredging of, 6\n--, pearl, 7\n--help option, 8",
        [
            "Oyster||4",
            "Oyster|beds|5",
            "Oyster|beds, dredging of|6",
            "Oyster|pearl|7",
            "'--help option||8",
        ],
    ),
    "no comma before the locators": (
        "Apollo 11 4, 9\nbarnacles 12–14\n  goose 13 n.\ncockles 7",
        ["Apollo 11||4, 9", "barnacles||12-14", "barnacles|goose|13 n.", "cockles||7"],
    ),
    "leaders and tabs": (
        "ants ........ 4, 9\nbees . . . . . 12\ncrabs\t7\ndunlin    8",
        ["ants||4, 9", "bees||12", "crabs||7", "dunlin||8"],
    ),
    "words and ranges broken at a line's end": (
        "exponential moving av¬\n    erage, 171¬\n    173, 180–\n    182\nnon¬\n"
        "    Gaussian noise, 4",
        ["exponential moving average||171-173, 180-182", "non-Gaussian noise||4"],
    ),
    "a heading that wraps, where sub-entries have another indent": (
        "area, 2, 5,\n    9\n  of a circle, 3\nDiscontinuous\n    Functions, 122 et\n"
        "    seqq.\nlines\n  parallel, 8",
        [
            "area||2, 5, 9",
            "area|of a circle|3",
            "Discontinuous Functions||122 et seqq.",
            "lines|parallel|8",
        ],
    ),
    "a locator broken before its suffix": (
        "ants, 155\n    f., 160\nbees, 3\n    n.\ncrabs, 4",
        ["ants||155 f., 160", "bees||3 n.", "crabs||4"],
    ),
    "letter headings, and the language C": (
        "Symbols\n& operator, 1\n\nB\n\nbytes, 2\n— C —\nC\n  pointers, 3\nC++, 4\nX, Y, Z\nxor, 5",
        ["& operator||1", "bytes||2", "C|pointers|3", "C++||4", "xor||5"],
    ),
    "headings that are numbers": (
        "2-4 tree, 190\n80386, 25\n1812, War of, 30",
        ["2-4 tree||190", "80386||25", "1812, War of||30"],
    ),
    "a heading continued in the next column": (
        "tides, 1\n  neap, 2\ntides (continued)\n  spring, 3",
        ["tides||1", "tides|neap|2", "tides|spring|3"],
    ),
    "a comma inside quotation marks, and one left out": (
        '"Censor," 505\nDykes, 4\nEels 17\nFens, 9',
        ['"Censor"||505', "Dykes||4", "Eels||17", "Fens||9"],
    ),
    "see as a word": (
        "failure to see colours, 3\nHoly See, 12\nsee-saw, 4\nSee, Holy, 12",
        ["failure to see colours||3", "Holy See||12", "see-saw||4", "See, Holy||12"],
    ),
}


@pytest.mark.parametrize(("text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(text, expected):
    entries, remarks = parse(text)
    assert (rows(entries), remarks) == (expected, [])


@pytest.mark.parametrize(
    ("text", "see", "see_also"),
    [
        ("Fish, see Eels", ("Eels",), ()),
        ("Fish. See Eels; Dabs", ("Eels", "Dabs"), ()),
        ("Fish see Eels", ("Eels",), ()),
        ("Fish (see Eels)", ("Eels",), ()),
        ("Fish: see Eels", ("Eels",), ()),
        ("Fish, see under Eels", ("Eels",), ()),
        ("Fish, see Eels, Dabs.", ("Eels", "Dabs"), ()),
        ("Fish, see Adams, John", ("Adams, John",), ()),
        ("Fish, see Eels, young", ("Eels, young",), ()),
        ("Fish, see Eels and Dabs", ("Eels", "Dabs"), ()),
        ("Fish, see\n    Eels", ("Eels",), ()),
        ("Fish, 3; cf. Eels.", (), ("Eels",)),
        (
            "Fish, 3\n  See also Eels, Adams,\n    John, and Dabs",
            (),
            ("Eels", "Adams, John", "Dabs"),
        ),
        ("Fish, 3\n  flat, 4\n  See also Eels", (), ("Eels",)),
        ("Fish, 3\nSee also Eels", (), ("Eels",)),
        ("Fish, 3, see also Eels, 9", (), ("Eels",)),
    ],
)
def test_cross_references(text, see, see_also):
    entries, _ = parse(f"Adams, John, 1\nDabs, 2\nEels, 2\n{text}\nGulls, 5")
    (fish,) = (entry for entry in entries if entry.heading == "Fish" and not entry.subheading)
    assert (fish.see, fish.see_also) == (see, see_also)
    assert rows(entries)[-1] == "Gulls||5"


def test_a_note_above_the_entries_is_reported():
    entries, remarks = parse("Page numbers in italics refer to the figures.\n\nants, 4\nbees, 5")
    assert rows(entries) == ["ants||4", "bees||5"]
    assert "Page numbers in italics" in remarks[0]


WORDS = st.sampled_from("tide marsh curlew estuary saltings dyke oyster channel".split())
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
PAGES = st.lists(st.integers(1, 999), min_size=1, max_size=25, unique=True).map(
    lambda pages: ", ".join(map(str, sorted(pages)))
)


@given(
    st.dictionaries(NAMES, st.tuples(PAGES, st.dictionaries(NAMES, PAGES, max_size=3)), min_size=1),
    st.integers(36, 70),
    st.booleans(),
)
def test_a_typeset_index_is_read_back(index, width, run_in):
    lines, expected = [], []
    for heading, (pages, subs) in index.items():
        expected += [f"{heading}||{pages}", *(f"{heading}|{sub}|{at}" for sub, at in subs.items())]
        parts = [f"{heading}, {pages}", *(f"{sub}, {at}" for sub, at in subs.items())]
        for number, part in enumerate(["; ".join(parts)] if run_in else parts):
            first = "  " if number else ""
            lines += textwrap.wrap(part, width, initial_indent=first, subsequent_indent="    ")
    assert rows(parse("\n".join(lines))[0]) == expected


TOKENS = [
    *'see also See cf. , ; : . ( ) - — 12 4-6 v ff. n. A Eel mud " (continued) ¬'.split(),
    " ",
    "\n",
    "\n  ",
    "\t",
    "\x02",
    "\x03",
]


@given(st.lists(st.sampled_from(TOKENS) | st.characters(), max_size=60), st.sampled_from(["", " "]))
def test_any_lines_give_well_formed_entries(tokens, glue):
    for entry in parse(glue.join(tokens))[0]:
        assert entry.heading.strip()
        assert "\ufffe" not in entry.heading + entry.subheading
        assert all(entry.see) and all(entry.see_also)
