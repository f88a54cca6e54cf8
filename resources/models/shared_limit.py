"""A limit on requests, tokens and concurrency, shared through files by the models that name it, in every run."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO

from resources.storage.liveness import try_lock
from resources.storage.shared_state import shared_state
from schemas.settings.config import LimitSettings

_POLL_S = 0.05
_LONGEST_SLEEP_S = 1


class SharedLimit:
    """Calls are spaced evenly, since providers enforce a minute's limit over seconds."""

    def __init__(self, folder: Path, settings: LimitSettings) -> None:
        self._folder, self._settings = folder, settings
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def admit(self, expected_tokens: int) -> AsyncIterator[Callable[[int], None]]:
        """Yields a function that takes the tokens really used, and corrects the estimate."""
        slot = None
        try:
            async with self._turn:
                slot = await self._slot()
                while (wait := self._take_turn(expected_tokens)) > 0:
                    await asyncio.sleep(min(wait, _LONGEST_SLEEP_S))
            yield lambda used: self._charge(used - expected_tokens)
        finally:
            if slot:
                slot.close()

    async def _slot(self) -> IO[bytes] | None:
        """An open file that holds one of the locks. A run that is killed gives its own back."""
        self._folder.mkdir(parents=True, exist_ok=True)
        while self._settings.concurrency:
            for number in range(self._settings.concurrency):
                file = (self._folder / f"slot-{number}").open("ab")
                if try_lock(file):
                    return file
                file.close()
            await asyncio.sleep(_POLL_S)
        return None

    def _take_turn(self, tokens: int) -> float:
        """Zero if the call may go now, or else how long to wait."""
        rates = {
            "requests": (1, self._settings.requests_per_minute),
            "tokens": (tokens, self._settings.tokens_per_minute),
        }
        with shared_state(self._folder / "free_at.json") as free_at:
            now = time.time()
            wait = max((free_at.get(name, 0) - now for name, (_, rate) in rates.items() if rate), default=0)
            if wait <= 0:
                free_at.update({name: now + 60 * amount / rate for name, (amount, rate) in rates.items() if rate})
        return float(wait)

    def _charge(self, tokens: int) -> None:
        if rate := self._settings.tokens_per_minute:
            with shared_state(self._folder / "free_at.json") as free_at:
                # Tokens that were not foreseen are owed from now, however long ago the call started.
                start = max(free_at.get("tokens", 0), time.time()) if tokens > 0 else free_at.get("tokens", 0)
                free_at["tokens"] = start + 60 * tokens / rate
