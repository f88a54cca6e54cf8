"""Sends the calls that a run has queued. A batch is on disk before it is sent, so that a kill cannot lose it."""

import json
import uuid
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flawline.records import Json
from flawline.report.wording import counted
from resources.batches.api import BatchApi
from resources.batches.collector import close_batch, lock_of
from resources.batches.providers import batching_backend, open_api, request_body
from resources.calls import Caller, Queued
from resources.event_loop import wait_for
from resources.models.catalog import source_name
from resources.models.client import Client
from resources.models.litellm_errors import classify
from resources.progress import Log
from schemas.names import Partition
from schemas.options.run import RunOptions
from schemas.stored.batches import Batch, BatchedCall
from schemas.stored.ledger import BATCH_SHARE, format_of
from schemas.stored.manifests import now

_BYTES_AROUND_A_BODY = 200


class _Ready(NamedTuple):
    queued: Queued
    body: Json
    added: Json


def send_queued(caller: Caller, partition: Partition, options: RunOptions, log: Log) -> None:
    queued = list((caller.queue or {}).values())
    for name in dict.fromkeys(each.model for each in queued):
        client = caller.client(name)
        backend = batching_backend(client.backend)
        if backend is None or client.stop_reason:
            continue
        with lock_of(caller.project, client):
            unsent = _still_unsent(caller, [each for each in queued if each.model == name])
            try:
                api = open_api(backend, client.model.settings.params)
                ready = [_Ready(each, *request_body(backend, each.messages, each.params)) for each in unsent]
            except Exception as error:  # Nothing has been sent.
                client.stop(str(classify(error, ())))
                continue
            for part in _within_limits(ready, api):
                if not client.stop_reason:
                    _send(caller, client, api, part, partition, options, log)


def _still_unsent(caller: Caller, queued: Sequence[Queued]) -> list[Queued]:
    """Another run may have sent or made some of these calls since they were queued."""
    sent = {call.claim for batch in caller.project.batches.pending() for call in batch.calls.values()}
    for shard in {each.call.shard for each in queued}:
        caller.ledger.shard(shard).refresh()
    unsent = [each for each in queued if each.call.claim not in sent]
    return [each for each in unsent if not caller.ledger.shard(each.call.shard).has_reply(each.call.key)]


def _within_limits(ready: Sequence[_Ready], api: BatchApi) -> Iterator[list[_Ready]]:
    part: list[_Ready] = []
    part_bytes = 0
    for each in ready:
        size = len(json.dumps(each.body)) + _BYTES_AROUND_A_BODY
        if part and (len(part) == api.most_calls or part_bytes + size > api.most_bytes):
            yield part
            part, part_bytes = [], 0
        part.append(each)
        part_bytes += size
    if part:
        yield part


async def _reserve(client: Client, part: Sequence[_Ready]) -> list[BatchedCall]:
    """The first calls, as far as the budget covers them."""
    calls = []
    for each in part:
        amount: float | None = 0.0
        if client.budget:
            amount = await client.reserve(client.budget, each.queued.messages, each.queued.params, BATCH_SHARE)
            if amount is None:
                break
            client.budget.settle(amount, None)  # It stays reserved, and nobody is to wait for it.
        calls.append(each.queued.call.model_copy(update={"added": each.added, "reserved_usd": amount}))
    return calls


def _send(
    caller: Caller,
    client: Client,
    api: BatchApi,
    part: Sequence[_Ready],
    partition: Partition,
    options: RunOptions,
    log: Log,
) -> None:
    project, name = caller.project, uuid.uuid4().hex
    calls = {f"{name}-{number}": call for number, call in enumerate(wait_for(_reserve(client, part)))}
    if not calls:
        return
    batch = Batch(
        format=max(format_of(call.request) for call in calls.values()),
        name=name,
        sent_at=now(),
        model=client.model.name,
        source=source_name(client.sources[0]),
        partition=partition,
        options=options,
        budgets=[str(path.relative_to(project.data)) for path in (client.budget.paths if client.budget else ())],
        calls=calls,
    )
    project.batches.save(batch)
    try:
        batch.provider_id = api.create(name, {key: each.body for key, each in zip(calls, part, strict=False)})
    except Exception as error:
        # Any other failure may have left a batch behind, which the next run looks for.
        if 400 <= (getattr(error, "status_code", None) or 0) < 500:
            close_batch(project, batch, cost_usd=0.0)
        client.stop(f"Its batch could not be sent. {classify(error, ())}")
        return
    project.batches.save(batch)
    log(f"{client.model.name}: sent a batch of {counted(len(calls), 'call')}. To collect it, repeat the command later.")
