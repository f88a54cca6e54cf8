"""A limit on spending, shared through a file by every run that names it."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path

from flawline.errors import RefusedInput
from flawline.records import Json, Message
from resources.shared_state import shared_state
from schemas.config import Price

_TOKENS_AROUND_A_MESSAGE = 16
# Providers add a system prompt of their own that explains the tools.
_TOKENS_AROUND_TOOLS = 1000


def output_cap(params: Json) -> int | None:
    cap = params.get("max_completion_tokens") or params.get("max_tokens")
    return cap if isinstance(cap, int) else None


def most_input_tokens(messages: Sequence[Message], params: Json) -> int:
    """No tokenizer makes more tokens than there are bytes."""
    tools = params.get("tools")
    size = len(json.dumps([messages, tools], ensure_ascii=False).encode(errors="replace"))
    return size + _TOKENS_AROUND_A_MESSAGE * len(messages) + (_TOKENS_AROUND_TOOLS if tools else 0)


def worst_case_usd(name: str, price: Price | None, messages: Sequence[Message], params: Json) -> float:
    if price is None:
        raise RefusedInput(
            f"A budget needs a price, and that of {name} is unknown. Set usd_per_million_tokens in flawline.toml."
        )
    cap = output_cap(params)
    if cap is None and price.output > 0:
        raise RefusedInput(f"A budget needs an output cap, and {name} has none. Set max_tokens in its params.")
    return price.of(most_input_tokens(messages, params), cap or 0)


class Budget:
    """Each call's worst case is reserved beforehand. A crash leaves its reservations counted as spent."""

    def __init__(self, path: Path, limit_usd: float) -> None:
        self._path, self.limit_usd = path, limit_usd
        self._in_flight = 0
        self._settled = asyncio.Event()

    async def reserve(self, amount: float) -> bool:
        """Waits while this run's calls in flight may yet hand back enough."""
        while True:
            with shared_state(self._path) as state:
                if amount == 0 or state.get("committed_usd", 0.0) + amount <= self.limit_usd:
                    state["committed_usd"] = state.get("committed_usd", 0.0) + amount
                    self._in_flight += 1
                    return True
            if not self._in_flight:
                return False
            self._settled.clear()
            await self._settled.wait()

    def settle(self, reserved: float, cost: float | None) -> None:
        """A call whose cost is unknown, such as one that timed out, keeps its reservation."""
        self._in_flight -= 1
        self._settled.set()
        if cost is not None:
            with shared_state(self._path) as state:
                state["committed_usd"] = state.get("committed_usd", reserved) + cost - reserved
