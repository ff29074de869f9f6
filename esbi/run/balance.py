"""Giving a newcomer the least-filled cell of the design."""

from collections import Counter
from collections.abc import Iterable, Sequence

from esbi.core.events import Block, Version
from esbi.run.plan import plan_blocks, turns_in_a_round


class Cells:
    """A cell is an arrangement of the conditions and, in a Latin square, a row of it."""

    def __init__(self, version: Version) -> None:
        protocol, ids = version.protocol, [question.id for question in version.questions]
        self._latin = protocol.order == "latin"
        turns = range(turns_in_a_round(protocol, len(ids)))
        self._cells = [self._cell(plan_blocks(protocol, ids, [], "", turn)) for turn in turns]

    def _cell(self, blocks: Sequence[Block]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        order = [question for block in blocks for question in block.questions] * self._latin
        return tuple(block.condition for block in blocks), tuple(order)

    def least_filled(self, taken: Iterable[Sequence[Block]]) -> int:
        """The turn to give. The conditions are evened out first, and then the rows."""
        cells = Counter(map(self._cell, taken))
        arrangements: Counter[object] = Counter()
        rows: Counter[object] = Counter()
        for (arrangement, row), count in cells.items():
            arrangements[arrangement] += count
            rows[row] += count
        fills = [(arrangements[cell[0]], cells[cell], rows[cell[1]]) for cell in self._cells]
        return fills.index(min(fills))
