import re
from pathlib import Path

import esbi


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as in Debian 12, those match wrongly. An atomic group does the same."""
    possessive = re.compile(r"""\br[bf]?["'].*(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+""")
    assert possessive.search('r"(?:ab?c)*+"') and not possessive.search('r"(?>(?:ab?c)*)"')
    files = Path(esbi.__file__).parent.rglob("*.py")
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []
