"""The way into this package."""

import struct
import warnings

from PIL import Image

from esbi.books.metafiles.emf import is_emf, play_emf
from esbi.books.metafiles.wmf import WMF_STARTS, play_wmf

_LONGEST_SIDE = 100_000


def metafile_drawing(data: bytes) -> tuple[bytes, int, int] | None:
    """The SVG with its width and height, unless this is no metafile that can be drawn whole."""
    play = play_emf if is_emf(data) else play_wmf if data.startswith(WMF_STARTS) else None
    if play is None:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            canvas = play(data)
        width, height = round(canvas.size.real), round(canvas.size.imag)
        return (canvas.svg(), width, height) if max(width, height) <= _LONGEST_SIDE else None
    # A look-up fails for a mode or an operation that is not drawn.
    except (
        ValueError,
        LookupError,
        ArithmeticError,
        OSError,
        struct.error,
        Image.DecompressionBombError,
    ):
        return None
