"""Calls through the ledger: replayed if they are there, and written there as soon as they return if not."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, field
from types import TracebackType
from typing import Literal, NamedTuple, Self

from flawline.benchmark import Abilities
from flawline.digests import digest
from flawline.records import Completion, Item, Json, Message
from flawline.registry import find_benchmark
from flawline.sandbox import Sandbox
from resources.ledger import Ledger, Shard, shard_name
from resources.models.budget import Budget, output_cap
from resources.models.catalog import Model, find_model, is_model, source_name
from resources.models.client import Client, open_client
from resources.models.meaning import meaning_of
from resources.models.secrets import public_params
from resources.project import Project
from schemas.stored import StepRef

Role = Literal["answer", "judge", "freeze", "audit"]
OFFLINE = "The ledger holds no reply, and the run is offline."
_USUAL_OUTPUT_TOKENS, _MOST_OUTPUT_TOKENS = 16_000, 200_000
_MOST_BYTES_PER_TOKEN = 8
_BYTES_AROUND_A_REPLY = 4096


@dataclass(frozen=True)
class Wanted:
    """A call that an offline run would have made."""

    model: Model
    messages: Sequence[Message]
    params: Json


class _Attempt(NamedTuple):
    shard: str
    entry: Json


def completion_of(entry: Json) -> Completion:
    return Completion(**entry["completion"])


class Caller:
    """All the calls of one stage of one run."""

    def __init__(self, project: Project, *, is_offline: bool = False, budget: Budget | None = None) -> None:
        self.project, self.is_offline, self._budget = project, is_offline, budget
        self.ledger = Ledger(project.ledger_folder)
        self.on_wanted: Callable[[Wanted], None] = lambda wanted: None
        self._clients: dict[str, Client] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.ledger.close()

    def client(self, name: str) -> Client:
        if name not in self._clients:
            model = find_model(self.project.config, name)
            self._clients[name] = open_client(model, self.project, self._budget)
        return self._clients[name]

    def stop_reasons(self) -> dict[str, str]:
        return {name: client.stop_reason for name, client in self._clients.items() if client.stop_reason}


@dataclass
class LedgerSession:
    """The `Session` of one item, which notes the steps that it takes.

    `params` are the variant's, and apply to the model under test alone.
    """

    caller: Caller
    benchmark: str
    round: str
    item: Item
    role: Role
    model: str
    params: Json = field(default_factory=dict)
    is_final: bool = True
    timed_out_after_s: float | None = None
    last_text: str = ""
    _steps: list[StepRef | None] = field(default_factory=list)
    _last_call: int = -1

    @property
    def is_complete(self) -> bool:
        """Whether every step that was begun was also taken."""
        return None not in self._steps

    @property
    def steps(self) -> tuple[StepRef, ...]:
        """In the order in which they were begun, which does not depend on how long each took."""
        return tuple(step for step in self._steps if step)

    async def call(
        self, messages: Sequence[Message], *, step: str = "answer", model: str | None = None, params: Json | None = None
    ) -> Completion:
        place = self._begin_step()
        client = self.caller.client(model or self.model)
        sent_params = (self.params if model in (None, self.model) else {}) | (params or {})
        sources = client.sources
        stored = [_without_files(message) for message in messages]
        request = sources[0] | {"params": sources[0].get("params", {}) | public_params(sent_params), "messages": stored}

        attempts = self._attempts(step, request, sources)
        found = _reusable(attempts, client.model)
        if found is None and self.caller.is_offline:
            self.caller.on_wanted(Wanted(client.model, messages, client.model.settings.params | sent_params))
            self.is_final = False
            if not attempts:
                return Completion("not_asked", error=OFFLINE)
            found = attempts[-1]
        if found is None:
            if self.role == "answer" and find_benchmark(self.benchmark).needs_sandbox:
                self.sandbox()  # Nothing is bought that cannot then be run.
            shard = self._shard_name(sources[0])
            entries = self.caller.ledger.shard(shard)
            async with entries.claim(self._key(step, request | {"params": meaning_of({"params": request["params"]})})):
                found = _reusable(self._attempts(step, request, sources), client.model)
                if found is None:
                    with entries.room_for(_entry_size(request)):
                        answered = await client.complete(messages, sent_params)
                        if answered.completion.status == "not_asked":
                            self.is_final = False
                            return answered.completion
                        outcome = {
                            "completion": asdict(answered.completion),
                            "is_final": answered.is_final,
                            "timeout_s": client.model.settings.timeout_s,
                        }
                        found = _Attempt(shard, await self._append(entries, step, request, outcome))

        shard, entry = found
        completion = completion_of(entry)
        self._steps[place] = self._reference(step, client.model.name, shard, entry)
        self.is_final &= entry["is_final"]
        if completion.status == "timed_out":
            self.timed_out_after_s = entry["timeout_s"]
        if place > self._last_call:
            self._last_call, self.last_text = place, completion.text
        return completion

    def abilities(self, model: str | None = None) -> Abilities:
        if not is_model(model or self.model):
            return Abilities()
        return self.caller.client(model or self.model).abilities(self.params if model in (None, self.model) else {})

    async def record(self, step: str, request: Json, produce: Callable[[], Awaitable[Json]]) -> Json:
        place, key = self._begin_step(), self._key(step, request)
        shard = shard_name(self.benchmark, "recorded", self.round)
        entries = self.caller.ledger.shard(shard)
        if not entries.entries_for(key):
            async with entries.claim(key):
                if not entries.entries_for(key):
                    await self._append(entries, step, request, {"result": await produce()})
        entry = entries.entries_for(key)[0]
        self._steps[place] = self._reference(step, "", shard, entry)
        result: Json = entry["result"]
        return result

    def sources(self) -> Sequence[str]:
        return [manifest.source for manifest in self.caller.project.splits.all(self.benchmark)]

    def sandbox(self) -> Sandbox:
        from resources.sandbox import open_sandbox

        return open_sandbox(self.caller.project)

    def _begin_step(self) -> int:
        self._steps.append(None)
        return len(self._steps) - 1

    def _reference(self, step: str, model: str, shard: str, entry: Json) -> StepRef:
        file = self.caller.ledger.shard(shard).file_of(entry["id"])
        return StepRef(name=step, model=model, shard=shard, entry=entry["id"], file=file)

    def _shard_name(self, source: Json) -> str:
        return shard_name(self.benchmark, source_name(source), self.round)

    def _attempts(self, step: str, request: Json, sources: Sequence[Json]) -> list[_Attempt]:
        """What the ledger holds for this request, however its source and parameters were written. Oldest first."""
        attempts = []
        for source in sources:
            shard = self._shard_name(source)
            entries = self.caller.ledger.shard(shard)
            for params in entries.spellings_of(request["params"]) if request["params"] else [{}]:
                key = self._key(step, request | source | {"params": params})
                attempts += [_Attempt(shard, entry) for entry in entries.entries_for(key)]
        return sorted(attempts, key=lambda attempt: attempt.entry["at"])

    def _key(self, step: str, request: Json) -> str:
        """The answer key is left out, so that correcting it buys nothing again."""
        return digest([request, self.item.id, self.item.inputs, self.role, step, self.round])

    async def _append(self, entries: Shard, step: str, request: Json, outcome: Json) -> Json:
        place = {"item_id": self.item.id, "role": self.role, "step": step, "round": self.round}
        entry = entries.append(self._key(step, request), place | outcome | {"request": request})
        await asyncio.to_thread(entries.flush)
        return entry


def _without_files(message: Message) -> Message:
    """An attached file is keyed and stored by its hash: a split's PDFs run to gigabytes."""
    parts = message.get("content")
    if not isinstance(parts, list):
        return message
    hashed = [part | {"file": {"sha256": digest(part["file"])}} if "file" in part else part for part in parts]
    return message | {"content": hashed}


def _entry_size(request: Json) -> int:
    """What its line in the ledger may take."""
    cap = output_cap(request["params"]) or _USUAL_OUTPUT_TOKENS
    return len(json.dumps(request)) + _BYTES_AROUND_A_REPLY + _MOST_BYTES_PER_TOKEN * min(cap, _MOST_OUTPUT_TOKENS)


def _reusable(attempts: Sequence[_Attempt], model: Model) -> _Attempt | None:
    """A reply stands for good. A time-out stands until the model is given longer."""
    final = [each for each in attempts if each.entry["is_final"]]
    replies = [each for each in final if each.entry["completion"]["status"] != "timed_out"]
    return next(iter(replies or [each for each in final if each.entry["timeout_s"] >= model.settings.timeout_s]), None)
