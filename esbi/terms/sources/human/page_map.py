"""Estimates where the pages of an index fall in a text that does not mark them."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from esbi.terms.placing import Floats

_FEWEST_PAGES = 8
_LEAST_SHARE_IN_ORDER = 0.4
_SMOOTHING_PAGES = 4


@dataclass(frozen=True)
class PageMap:
    pages: Floats
    middles: Floats
    """The offset of the middle of each of `pages`."""
    page_length: float

    def middle(self, page: int) -> int:
        beyond = page - np.clip(page, self.pages[0], self.pages[-1])
        return int(np.interp(page, self.pages, self.middles) + beyond * self.page_length)


def estimate_pages(clues: Iterable[tuple[int, int]]) -> PageMap | None:
    """Fit a map to (page, offset) pairs, most of which may be wrong; None if they show no order.

    The right pairs rise together, so they make up the longest rising chain.
    """
    points = sorted(set(clues), key=lambda clue: (clue[0], -clue[1]))
    chain = _longest_rising_chain(points)
    if len(chain) < max(_FEWEST_PAGES, _LEAST_SHARE_IN_ORDER * len(dict(points))):
        return None
    pages, offsets = np.array(chain, float).T
    half = len(chain) // 2
    page_length = float(
        np.median((offsets[half:] - offsets[:-half]) / (pages[half:] - pages[:-half]))
    )
    # A clue lies anywhere on its page; its neighbours even that out.
    all_pages, all_offsets = np.array(points, float).T
    close = np.abs(all_offsets - np.interp(all_pages, pages, offsets)) <= 1.5 * page_length
    all_pages, all_offsets = all_pages[close], all_offsets[close]
    firsts = np.searchsorted(all_pages, pages - _SMOOTHING_PAGES)
    ends = np.searchsorted(all_pages, pages + _SMOOTHING_PAGES, "right")
    middles = [
        np.median(all_offsets[first:end] - (all_pages[first:end] - page) * page_length)
        for page, first, end in zip(pages, firsts, ends, strict=True)
    ]
    return PageMap(pages, np.array(middles), page_length)


def _longest_rising_chain(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    tails: list[int] = []
    before: list[int] = []
    for at, (_, offset) in enumerate(points):
        length = bisect_left(tails, offset, key=lambda tail: points[tail][1])
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [at]
    chain, at = [], tails[-1] if tails else -1
    while at >= 0:
        chain.append(points[at])
        at = before[at]
    return chain[::-1]
