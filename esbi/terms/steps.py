"""Progress through a long loop."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from esbi.core.progress import Progress

Item = TypeVar("Item")


def reporting(
    items: Collection[Item], stage: str, progress: Progress, every: int = 2000
) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % every == 0:
            progress(stage, done / len(items))
        yield item
