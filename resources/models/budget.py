"""A limit on spending, shared through a file by every run that names it."""

import asyncio
import fcntl
import glob
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from flawline.errors import RefusedInput
from flawline.records import Json, Message
from resources.models.backend import Backend
from resources.storage.files import path_part
from resources.storage.liveness import try_lock
from resources.storage.shared_state import shared_state

BYTES_PER_TOKEN = 4
"""Typical of English. For estimates only."""
_POLL_S = 0.02
_TOKENS_AROUND_A_MESSAGE = 16
# Providers add a system prompt of their own that explains the tools.
_TOKENS_AROUND_TOOLS = 1000
_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict")
_NESTED_PARAMS = ("extra_body", "generationConfig", "options")


def output_cap(params: Json, default: int | None = None) -> int | None:
    """The most tokens that these parameters allow. `extra_body` overrides the rest on the wire, so it counts too."""
    caps = list(_values_named(params, _CAPS))
    if not caps:
        return default
    limits = [cap for cap in caps if isinstance(cap, int | float) and cap > 0]
    if len(limits) < len(caps):
        return None  # To some servers, -1 means no limit.
    replies = [count for count in _values_named(params, ("n", "best_of")) if isinstance(count, int)]
    return int(max(limits)) * max([1, *replies])


def _values_named(params: Json, names: Sequence[str]) -> Iterator[object]:
    for name, value in params.items():
        if name in names and value is not None:
            yield value
        elif name in _NESTED_PARAMS and isinstance(value, dict):
            yield from _values_named(value, names)


def most_input_tokens(messages: Sequence[Message], params: Json) -> int:
    """No tokenizer makes more tokens than there are bytes."""
    tools = params.get("tools")
    size = len(json.dumps([messages, tools], ensure_ascii=False).encode(errors="replace"))
    return size + _TOKENS_AROUND_A_MESSAGE * len(messages) + (_TOKENS_AROUND_TOOLS if tools else 0)


def worst_case_usd(name: str, backend: Backend, messages: Sequence[Message], params: Json) -> float:
    price = backend.price(messages, params)
    if price is None:
        raise RefusedInput(
            f"A budget needs a price, and that of {name} is unknown. Set usd_per_million_tokens in flawline.toml."
        )
    cap = backend.output_cap(params)
    if cap is None and price.output > 0:
        raise RefusedInput(f"A budget needs an output cap, and {name} has none. Set max_tokens in its params.")
    return price.of(most_input_tokens(messages, params), cap or 0)


def replace_reservation(path: Path, reserved: float, cost: float) -> None:
    # On a full disk the reservation stays, and the reply must still reach the ledger.
    with suppress(OSError), shared_state(path) as state:
        state["committed_usd"] = state.get("committed_usd", reserved) + cost - reserved


class Budget:
    """Each call's worst case is reserved beforehand. A crash leaves its reservations counted as spent.

    A budget that is a share of another spends from both.
    """

    def __init__(self, path: Path, limit_usd: float, within: "Budget | None" = None) -> None:
        self._path, self.limit_usd, self._within = path, limit_usd, within
        self._in_flight = 0
        self._turn = asyncio.Lock()
        self._flight_lock: IO[bytes] | None = None

    def start_from_shares(self) -> None:
        """Counts what its shares, whose names go on from its own, have spent without it: the first release's did."""
        with shared_state(self._path) as state:
            if "committed_usd" not in state:
                shares = self._path.parent.glob(glob.escape(self._path.name + path_part(" ")) + "*")
                spent = [json.loads(share.read_bytes() or b"{}") for share in shares]
                state["committed_usd"] = sum(each.get("committed_usd", 0.0) for each in spent)

    async def reserve_or_blame(self, amount: float) -> "Budget | None":
        """None once the amount is reserved, or else the budget that does not cover it."""
        if not await self._reserve(amount):
            return self
        if self._within and (exhausted := await self._within.reserve_or_blame(amount)):
            self._settle(amount, 0.0)
            return exhausted
        return None

    @property
    def paths(self) -> list[Path]:
        """Its own file, and that of each budget that it is a share of."""
        return [self._path, *(self._within.paths if self._within else ())]

    def settle(self, reserved: float, cost: float | None) -> None:
        """A call whose cost is unknown, such as one that timed out, keeps its reservation."""
        self._settle(reserved, cost)
        if self._within:
            self._within.settle(reserved, cost)

    async def _reserve(self, amount: float) -> bool:
        """Waits while calls in flight, in this run or another, may yet hand back enough."""
        async with self._turn:
            while True:
                with shared_state(self._path) as state:
                    if amount == 0 or state.get("committed_usd", 0.0) + amount <= self.limit_usd:
                        state["committed_usd"] = state.get("committed_usd", 0.0) + amount
                        self._take_off()
                        return True
                    with self._open_flight_lock() as file:
                        if try_lock(file):
                            return False
                await asyncio.sleep(_POLL_S)

    def _settle(self, reserved: float, cost: float | None) -> None:
        if cost is not None:
            replace_reservation(self._path, reserved, cost)
        self._in_flight -= 1
        if self._flight_lock and not self._in_flight:
            self._flight_lock.close()

    def _take_off(self) -> None:
        """A run with calls in flight holds a shared lock, which the system takes back if the run is killed."""
        if not self._in_flight:
            self._flight_lock = self._open_flight_lock()
            fcntl.flock(self._flight_lock, fcntl.LOCK_SH)
        self._in_flight += 1

    def _open_flight_lock(self) -> IO[bytes]:
        return self._path.with_name(f".{self._path.name}.in-flight").open("a+b")
