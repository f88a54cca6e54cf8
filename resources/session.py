"""One item's calls: replayed from the ledger if they are there, and written there as soon as they return if not."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from flawline._caching import REPEATED_CHARS
from flawline.benchmark import Abilities
from flawline.digests import digest
from flawline.records import Completion, Item, Json, Message
from flawline.registry import find_benchmark
from flawline.sandbox import Sandbox
from resources.batches.providers import batching_backend
from resources.calls import IN_A_BATCH, Caller, Queued, Wanted
from resources.event_loop import work_through
from resources.models.budget import output_cap
from resources.models.catalog import Model, is_model, source_name
from resources.models.client import Answered, Client
from resources.models.litellm_replies import REASONING_FIELDS
from resources.models.meaning import meaning_of
from resources.models.secrets import public_params
from resources.storage.ledger import Shard, shard_name
from schemas.stored.batches import BatchedCall
from schemas.stored.ledger import Entry, Record, Role, pointing_into
from schemas.stored.manifests import StepRef

Job = TypeVar("Job")
OFFLINE = "The ledger holds no reply, and the run is offline."
_UNEXPLAINED = "The model had answered no call in this run, so this is not held against it."
_USUAL_OUTPUT_TOKENS, _MOST_OUTPUT_TOKENS = 16_000, 200_000
_MOST_BYTES_PER_TOKEN = 8
_BYTES_AROUND_A_REPLY = 4096


class _Attempt(NamedTuple):
    shard: str
    entry: Entry


async def work_through_items(
    jobs: Iterable[Job], do: Callable[[Job], Awaitable["LedgerSession"]], workers: int, advance: Callable[[], None]
) -> None:
    """An item that timed out before its model had answered anything is replayed at the end, if the model then has."""
    doubtful: list[tuple[Job, LedgerSession]] = []

    async def first(job: Job) -> None:
        session = await do(job)
        if session.silent_clients:
            doubtful.append((job, session))
        advance()

    async def again(job: Job) -> None:
        await do(job)

    await work_through(jobs, first, workers)
    settled = [job for job, session in doubtful if all(client.has_answered for client in session.silent_clients)]
    await work_through(settled, again, workers)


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
    may_be_batched: bool = False
    is_final: bool = True
    timed_out_after_s: float | None = None
    last_text: str = ""
    silent_clients: list[Client] = field(default_factory=list)
    """Those on which a call timed out before they had answered any."""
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
        stored = [_as_stored(message) for message in messages]
        request = sources[0] | {"params": sources[0].get("params", {}) | public_params(sent_params), "messages": stored}

        attempts = self._attempts(step, request, sources)
        found = _reusable(attempts, client.model)
        all_params = client.model.settings.params | sent_params
        if found is None and self.caller.withheld and self._claim(step, request) in self.caller.withheld:
            self.is_final = False
            return self.caller.withheld[self._claim(step, request)]
        if found is None and self.caller.is_offline:
            self.caller.on_wanted(Wanted(client.model, messages, all_params, self.may_be_batched))
            self.is_final = False
            if not attempts:
                return Completion("not_asked", error=OFFLINE)
            found = attempts[-1]
        if found is None:
            if self.role == "answer" and find_benchmark(self.benchmark).needs_sandbox:
                self.sandbox()  # Nothing is bought that cannot then be run.
            if self.caller.queue is not None and self.may_be_batched and batching_backend(client.backend):
                client.note_secrets(sent_params)
                call = self._batched(client, step, request)
                self.caller.queue[call.claim] = Queued(client.model.name, messages, all_params, call)
                self.is_final = False
                return IN_A_BATCH
            bought = await self._buy(client, step, request, lambda: client.complete(messages, sent_params))
            if isinstance(bought, Completion):
                self.is_final = False
                return bought
            found = bought

        completion = found.entry.reply
        self._steps[place] = self._reference(step, client.model.name, found.shard, found.entry)
        self.is_final &= bool(found.entry.is_final)
        if completion.status == "timed_out":
            self.timed_out_after_s = found.entry.timeout_s
        if place > self._last_call:
            self._last_call, self.last_text = place, completion.text
        return completion

    async def _buy(
        self, client: Client, step: str, request: Json, ask: Callable[[], Awaitable[Answered]]
    ) -> _Attempt | Completion:
        """Makes the call and stores it, unless another run just has. A call that was never sent is not stored."""
        shard = self._shard_name(client.sources[0])
        entries = self.caller.ledger.shard(shard)
        claim = self._claim(step, request)
        async with entries.claim(claim):
            if found := _reusable(self._attempts(step, request, client.sources), client.model):
                return found
            stored = self._held_once(request)
            with entries.room_for(_entry_size(stored)):
                earlier = self.caller.time_outs.pop(claim, None)
                answered = self._if_it_counts(client, claim, earlier or await ask())
                if answered.completion.status == "not_asked":
                    return answered.completion
                record = replace(
                    self._record(step, stored),
                    completion=answered.completion,
                    is_final=answered.is_final,
                    timeout_s=client.model.settings.timeout_s,
                    added=answered.added or None,
                    billing=answered.billing.as_json() or None,
                )
                return _Attempt(shard, await _append(entries, self._key(step, request), record))

    def _if_it_counts(self, client: Client, claim: str, answered: Answered) -> Answered:
        """A time-out says something of a model only if the model can be reached at all."""
        if answered.completion.status != "timed_out" or client.has_answered:
            return answered
        self.caller.time_outs[claim] = answered
        self.silent_clients.append(client)
        return Answered(Completion("error", error=f"{answered.completion.error} {_UNEXPLAINED}"), is_final=False)

    def _batched(self, client: Client, step: str, request: Json) -> BatchedCall:
        return BatchedCall(
            claim=self._claim(step, request),
            key=self._key(step, request),
            shard=self._shard_name(client.sources[0]),
            item_id=self.item.id,
            role=self.role,
            step=step,
            round=self.round,
            request=self._held_once(request),
            added={},
        )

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
                    await _append(entries, key, replace(self._record(step, request), result=await produce()))
        entry = entries.entries_for(key)[0]
        self._steps[place] = self._reference(step, "", shard, entry)
        return entry.result or {}

    def sources(self) -> Sequence[str]:
        return [manifest.source for manifest in self.caller.project.splits.all(self.benchmark)]

    def sandbox(self) -> Sandbox:
        return self.caller.sandbox()

    def _begin_step(self) -> int:
        self._steps.append(None)
        return len(self._steps) - 1

    def _reference(self, step: str, model: str, shard: str, entry: Entry) -> StepRef:
        file = self.caller.ledger.shard(shard).file_of(entry.id)
        return StepRef(name=step, model=model, shard=shard, entry=entry.id, file=file)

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
        return sorted(attempts, key=lambda attempt: attempt.entry.at)

    def _key(self, step: str, request: Json) -> str:
        """The answer key is left out, so that correcting it buys nothing again."""
        return digest([request, self.item.id, self.item.inputs, self.role, step, self.round])

    def _claim(self, step: str, request: Json) -> str:
        """The same however the parameters are spelt."""
        return self._key(step, request | {"params": meaning_of({"params": request["params"]})})

    def _record(self, step: str, request: Json) -> Record:
        return Record(item_id=self.item.id, role=self.role, step=step, round=self.round, request=request)

    def _held_once(self, request: Json) -> Json:
        """In the other roles the item is in no split, so the ledger is all that holds its text."""
        return pointing_into(self.item.inputs, request) if self.role in ("answer", "judge") else request


async def _append(entries: Shard, key: str, record: Record) -> Entry:
    entry = entries.append(key, record)
    await asyncio.to_thread(entries.flush)
    return entry


def _as_stored(message: Message) -> Message:
    """Without what only the wire needs. An attached file is known by its hash: a split's PDFs run to gigabytes."""
    message = {name: value for name, value in message.items() if name not in (REPEATED_CHARS, *REASONING_FIELDS)}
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
    final = [each for each in attempts if each.entry.is_final]
    replies = [each for each in final if each.entry.reply.status != "timed_out"]
    long_enough = [each for each in final if (each.entry.timeout_s or 0) >= model.settings.timeout_s]
    return next(iter(replies or long_enough), None)
