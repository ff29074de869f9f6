import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.printed_index.locators import link_tag, parse_locators, split_locators
from esbi.core.book import Locator


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("12", "12", ""),
        ("42-4", "42", "44"),
        ("217–19", "217", "219"),
        ("98-02", "98", "102"),
        ("99 - 102", "99", "102"),
        ("296-829", "296", "829"),
        ("12 to 15", "12", "15"),
        ("179f.", "179", "180"),
        ("155 f.", "155", "156"),
        ("179ff.", "179", "181"),
        ("122 et seqq.", "122", "124"),
        ("122, et seq.", "122", "124"),
        ("40 sqq.", "40", "42"),
        ("123f", "123", ""),
        ("123t", "123", ""),
        ("v", "v", ""),
        ("xii–xiv", "xii", "xiv"),
        ("184 n.", "184", ""),
        ("184n12", "184", ""),
        ("184 nn. 3-4", "184", ""),
        ("184, note", "184", ""),
        ("184 (note)", "184", ""),
        ("184 and n.", "184", ""),
        ("20-35 passim", "20", "35"),
        ("pp. 7-9", "7", "9"),
        ("ii. 34", "34", ""),
        ("31 fig. 2", "31", ""),
        ("429.", "429", ""),
    ],
)
def test_the_pages_that_a_locator_names(text, first, last):
    assert [(at.first, at.last) for at in parse_locators(text)] == [(first, last)]


@pytest.mark.parametrize("text", ["2.1.3", "§ 12", "Chapter 4", "Plate IV", "somewhere"])
def test_what_names_no_page_keeps_its_text(text):
    assert parse_locators(text) == (Locator(text),)


def test_misprinted_separators():
    assert [at.text for at in parse_locators("256, 262. 378 380; 4 and 5,")] == (
        "256 262 378 380 4 5".split()
    )


@pytest.mark.parametrize(
    ("text", "wording", "printed"),
    [
        ("Charles I, 3", "Charles I", ["3"]),
        ("cleaning, v, 148", "cleaning", ["v", "148"]),
        ("vi, 12", "vi", ["12"]),
        ("law, civil, 12", "law, civil", ["12"]),
        ("disorders after 1781, 140", "disorders after 1781", ["140"]),
        ("Panic, 1837, 262", "Panic, 1837", ["262"]),
        ("Wi-Fi, 802.11, 400", "Wi-Fi, 802.11", ["400"]),
        ("enzymes, 1001, 1044", "enzymes", ["1001", "1044"]),
        ("value, note", "value, note", []),
    ],
)
def test_numbers_in_the_wording_are_not_locators(text, wording, printed):
    found, locators = split_locators(text)
    assert (found, [at.text for at in locators]) == (wording, printed)


@given(st.integers(1, 9000), st.integers(1, 99))
def test_a_shortened_range_is_written_out(first, length):
    last = str(first + length)
    (locator,) = parse_locators(f"{first}-{last[-2:] if first > 99 else last}")
    assert (locator.first, locator.last) == (str(first), last)


@given(st.text(min_size=1))
def test_any_anchor_survives_as_a_tag(anchor):
    assert parse_locators(f"12{link_tag(anchor)}") == (Locator("12", "12", anchor=anchor),)


@given(st.text("0123456789ivxlfn.,;- –()\x02\x03²٣"))
def test_no_digit_is_lost(text):
    text = text.replace("\x02", "") if "\x03" in text else text
    kept = "".join(locator.text for locator in parse_locators(text))
    assert [c for c in kept if c.isdigit()] == [c for c in text if c.isdigit()]
