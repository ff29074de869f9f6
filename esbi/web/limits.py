"""How much the server takes. Each limit is well above what people reach."""

import time

MESSAGE_BYTES = 1_000_000
HEAD_BYTES = 100_000
"""Of a request's address and headers."""
MESSAGE_SECONDS = 20
"""For a new connection to send its request, and for a request to send its body."""
CONNECTIONS = 2000
ACTIONS_A_MESSAGE = 200
ROWS_A_MESSAGE = 300
CONTEXTS_A_MESSAGE = 30
EVENTS_A_RUN = 100_000
WAITING_VISITS = 5000
"""Before consent. The one that was heard from longest ago gives way, and loses nothing by it."""
ID_CHARACTERS = 200

# How many at once, and how many more each second.
WORK_OF_A_VISIT = 1000, 100
"""A message counts 1, as does each action in it, each 1,000 bytes and each 20 rows asked for.

A picture counts 1, and a PDF's page 50.
"""
WORK_OF_A_SHEET = 50
NEW_VISITS = 2000, 50
NEW_RUNS = 600, 1


class Allowance:
    """A token bucket."""

    def __init__(self, most: float, each_second: float) -> None:
        self._left = self._most = most
        self._each_second, self._counted = each_second, time.monotonic()

    def left(self) -> float:
        then, self._counted = self._counted, time.monotonic()
        self._left = min(self._left + (self._counted - then) * self._each_second, self._most)
        return self._left

    def take(self, amount: float = 1) -> bool:
        """A large amount is lent, so that any message can be served in time."""
        if allowed := self.left() >= 1:
            self._left -= amount
        return allowed
