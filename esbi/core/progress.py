"""How long work tells its caller where it is."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")

Progress = Callable[[str, float], None]
"""Called with the stage's name and the share of it done. It may raise `Cancelled`."""


def silent(stage: str, done: float) -> None:
    """The progress callback of a caller that does not care."""


def reporting(
    items: Collection[_Item], stage: str, progress: Progress, every: int = 2000
) -> Iterator[_Item]:
    for done, item in enumerate(items):
        if done % every == 0:
            progress(stage, done / len(items))
        yield item
