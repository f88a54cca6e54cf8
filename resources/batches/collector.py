"""Brings the replies of batches that have ended into the ledger."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta

from flawline.errors import RefusedInput
from flawline.records import Completion
from flawline.report.wording import counted
from resources.batches.api import BatchApi
from resources.batches.providers import batching_backend, open_api, read_body
from resources.calls import Caller
from resources.models.backend import CallFailed
from resources.models.budget import replace_reservation
from resources.models.catalog import find_model, source_name
from resources.models.client import Client, backend_of
from resources.models.litellm_backend import LiteLlmBackend
from resources.models.litellm_errors import classify
from resources.progress import Log
from resources.project import Project
from schemas.stored.batches import Batch, BatchedCall
from schemas.stored.ledger import Record

LISTING_LAG_S = 10
"""How long a provider may take to list a batch that it has been sent."""
_RECENT = timedelta(minutes=15)
_UNFINISHED = Completion("not_asked", error="Its batch ended without it. Repeat the command to send it again.")


def lock_of(project: Project, client: Client) -> AbstractContextManager[None]:
    """Held while a model's batches are sent or collected."""
    return project.lock("batches", source_name(client.sources[0]))


def close_batch(project: Project, batch: Batch, cost_usd: float) -> None:
    """A kill between the two steps leaves too much counted as spent, and never too little."""
    project.batches.forget(batch)
    reserved = sum(call.reserved_usd for call in batch.calls.values())
    for budget in batch.budgets:
        replace_reservation(project.data / budget, reserved, cost_usd)


def is_due(project: Project, batch: Batch) -> bool:
    """Whether a run would find something to collect, or an id to look for."""
    model = find_model(project.config, batch.model)
    backend = batching_backend(backend_of(model, project))
    if backend is None or source_name(model.sources[0]) != batch.source:
        raise RefusedInput(f"The settings of {batch.model} are no longer those of its batch.")
    return batch.provider_id is None or open_api(backend, model.settings.params).has_ended(batch.provider_id)


def collect_ended(caller: Caller, benchmark: str, models: Sequence[str], roles: Sequence[str], log: Log) -> None:
    """Of these models, under any name. What a batch failed to answer is not asked again by this caller."""

    def pending(source: str) -> list[Batch]:
        own = [batch for batch in caller.project.batches.pending() if batch.source == source]
        own = [batch for batch in own if batch.partition.benchmark == benchmark]
        return [batch for batch in own if any(call.role in roles for call in batch.calls.values())]

    for client in map(caller.client, models):
        source = source_name(client.sources[0])
        if not pending(source) or (backend := batching_backend(client.backend)) is None:
            continue
        with lock_of(caller.project, client):
            for batch in pending(source):
                try:
                    _Collection(caller, client, backend, batch, log).run()
                except (OSError, RefusedInput):
                    raise
                except Exception as error:
                    log(
                        f"{client.model.name}: a batch could not be looked up, and is kept for later. "
                        f"{client.without_secrets(str(classify(error, ())))} To give it up, and have its calls made "
                        f"again, delete {caller.project.batches.path(batch)}."
                    )


class _Collection:
    def __init__(self, caller: Caller, client: Client, backend: LiteLlmBackend, batch: Batch, log: Log) -> None:
        self._caller, self._client, self._backend, self._batch, self._log = caller, client, backend, batch, log
        self._project = caller.project

    def run(self) -> None:
        batch, api = self._batch, open_api(self._backend, self._client.model.settings.params)
        if batch.provider_id is None and not self._may_exist(api):
            close_batch(self._project, batch, cost_usd=0.0)
            for call in batch.calls.values():
                self._caller.withheld.pop(call.claim, None)
        elif batch.provider_id and api.has_ended(batch.provider_id):
            self._store(api, batch.provider_id)
        else:
            size = counted(len(batch.calls), "call")
            self._log(f"{self._client.model.name}: the batch of {size} sent at {batch.sent_at[:16]} is under way.")

    def _may_exist(self, api: BatchApi) -> bool:
        """After a kill or a lost answer. If the provider has the batch, its id is written down."""
        batch = self._batch
        search = api.search(batch)
        is_recent = datetime.now(UTC) - datetime.fromisoformat(batch.sent_at) < _RECENT
        if is_recent and not (search.provider_id or search.is_undecided):
            time.sleep(LISTING_LAG_S)
            search = api.search(batch)
        if search.provider_id:
            batch.provider_id = search.provider_id
            self._project.batches.save(batch)
        return bool(search.provider_id) or search.is_undecided

    def _store(self, api: BatchApi, provider_id: str) -> None:
        calls, withheld = self._batch.calls, self._caller.withheld
        failures: dict[str, CallFailed] = {}
        costs: dict[str, float] = {}
        for custom_id, outcome in api.results(provider_id):
            if isinstance(outcome, CallFailed):
                failures[custom_id or ""] = outcome
            elif custom_id in calls:
                try:
                    costs[custom_id] = self._store_reply(calls[custom_id], outcome)
                except CallFailed as failure:
                    failures[custom_id] = failure
        for shard in {call.shard for call in calls.values()}:
            self._caller.ledger.shard(shard).flush()
        broken_off = [calls[key].reserved_usd for key, failure in failures.items() if failure.may_be_billed]
        close_batch(self._project, self._batch, sum(costs.values()) + sum(broken_off))

        for custom_id, call in calls.items():
            if custom_id in costs:
                withheld.pop(call.claim, None)
            elif cause := failures.get(custom_id) or failures.get(""):
                withheld[call.claim] = Completion(cause.status, error=self._client.without_secrets(str(cause)))
            else:
                withheld[call.claim] = _UNFINISHED
        for cause in failures.values():
            if cause.remedy == "stop":
                self._client.stop(str(cause))
        self._log(f"{self._client.model.name}: collected a batch, which answered {len(costs)} of {len(calls)} calls.")

    def _store_reply(self, call: BatchedCall, body: dict[str, object]) -> float:
        """Returns what it is counted as having cost."""
        try:
            received = read_body(self._backend, body, call.request["params"], call.added)
        except CallFailed:
            raise
        except Exception as error:
            raise CallFailed(f"The batch's reply cannot be read: {error}", "give_up", may_be_billed=True) from error
        entries = self._caller.ledger.shard(call.shard)
        if not entries.has_reply(call.key):  # A killed run may have stored it.
            record = Record(
                **call.model_dump(include={"item_id", "role", "step", "round", "request"}),
                completion=self._client.scrubbed(received.completion),
                is_final=True,
                timeout_s=self._client.model.settings.timeout_s,
                added=received.added,
                billing=received.billing.as_json() or None,
            )
            entries.append(call.key, record)
        cost = received.completion.cost_usd
        return call.reserved_usd if cost is None else cost
