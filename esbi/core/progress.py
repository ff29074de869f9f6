"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the stage's name and the share of it done. It may raise `Cancelled`."""


def silent(stage: str, done: float) -> None:
    """The progress callback of a caller that does not care."""
