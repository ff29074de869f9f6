"""The pictures of the page that a visit has open, and no others."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from esbi.run.sheets import PrintedSheet
from esbi.web import limits
from esbi.web.exchange import Exchange

_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".svg": "image/svg+xml"}
# A few widths serve every screen, so that subjects share what has been drawn.
_WIDTHS = (700, 900, 1200, 1500, 1800, 2400, 3200)


@lru_cache(maxsize=400)
def _sheet_png(sheet: PrintedSheet, width: int) -> bytes:
    image, png = sheet.image(width), io.BytesIO()
    red, green, blue = (band.tobytes() for band in image.split())
    # A grey page takes a third of the time and the bytes.
    (image.getchannel(0) if red == green == blue else image).save(png, "PNG", compress_level=1)
    return png.getvalue()


class Pictures:
    def __init__(self) -> None:
        self._visits: WeakValueDictionary[str, Exchange] = WeakValueDictionary()
        self._drawer = ThreadPoolExecutor(1)

    def allow(self, exchange: Exchange) -> None:
        self._visits[exchange.picture_key] = exchange

    async def find(self, key: str, page: str, name: str, width: int) -> tuple[bytes, str] | None:
        """The picture and its type."""
        exchange = self._visits.get(key)
        shown = exchange.visit.view()["page"] if exchange else None
        if not (exchange and exchange.visit.screens and shown and shown["id"] == page):
            return None
        found = exchange.visit.screens.pictures().get(name)
        work = 1 if isinstance(found, Path) else limits.WORK_OF_A_SHEET
        if found is None or not exchange.allowance.take(work):
            return None
        loop = asyncio.get_running_loop()
        if isinstance(found, Path):
            return await loop.run_in_executor(None, found.read_bytes), _TYPES[found.suffix]
        width = next((each for each in _WIDTHS if each >= width), _WIDTHS[-1])
        drawn = loop.run_in_executor(self._drawer, _sheet_png, found, width)
        return await drawn, "image/png"
