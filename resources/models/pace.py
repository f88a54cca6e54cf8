"""How fast one model is asked, as learned from its provider's rate limits."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

FIRST_PAUSE_S = 1.0
LONGEST_GUESSED_PAUSE_S = 60
PATIENCE_S = 300
"""A limit that lets no call through for so long is not a minute's."""
_POLL_S, _LONGEST_SLEEP_S = 0.02, 0.25


class Pace:
    """A rate limit pauses every call and halves the calls at a time. Each round of replies then adds one back."""

    def __init__(self, most: int) -> None:
        self._most = self.allowed = most
        self._under_way = self._replies = self._pauses = self._pauses_in_a_row = 0
        self._resumes_at = 0.0
        self._limited_since: float | None = None

    @property
    def pause_left_s(self) -> float:
        return max(self._resumes_at - time.monotonic(), 0)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[int]:
        """Yields the number of pauses so far, by which `hold_back` tells a new limit from one that it has met."""
        while self.pause_left_s or self._under_way >= self.allowed:
            await asyncio.sleep(min(self.pause_left_s or _POLL_S, _LONGEST_SLEEP_S))
        self._under_way += 1
        try:
            yield self._pauses
        finally:
            self._under_way -= 1

    def hold_back(self, pauses_before: int, asked_s: float | None) -> bool:
        """False if waiting is of no use."""
        now = time.monotonic()
        if pauses_before == self._pauses:
            self._pauses += 1
            self._pauses_in_a_row += 1
            self.allowed, self._replies = max(self.allowed // 2, 1), 0
        if self._limited_since is None:
            self._limited_since = now
        guessed_s = min(FIRST_PAUSE_S * 2 ** min(self._pauses_in_a_row - 1, 20), LONGEST_GUESSED_PAUSE_S)
        pause_s = guessed_s if asked_s is None else max(asked_s, FIRST_PAUSE_S)
        self._resumes_at = max(self._resumes_at, now + pause_s)
        return self._resumes_at - self._limited_since <= PATIENCE_S

    def note_reply(self) -> None:
        self._limited_since, self._pauses_in_a_row = None, 0
        self._replies += 1
        if self._replies >= self.allowed:
            self.allowed, self._replies = min(self.allowed + 1, self._most), 0

    def end_pause(self) -> None:
        """For a model that has been stopped, whose waiting calls are not to be made."""
        self._resumes_at = 0.0
