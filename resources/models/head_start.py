"""Calls of one kind, of which the first goes alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress


class HeadStart:
    def __init__(self, most_s: float) -> None:
        self._most_s, self._has_begun, self._has_ended = most_s, False, asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """The others wait until the first has returned, or has had its time."""
        if self._has_begun and not self._has_ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_ended.wait(), self._most_s)
            self._has_ended.set()
        self._has_begun = True
        try:
            yield
        finally:
            self._has_ended.set()
