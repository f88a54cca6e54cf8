"""One model during one run: its concurrency, its clock, the one retry layer, and when to stop it."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flawline._storable import storable
from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.records import Completion, Json, Message
from resources.event_loop import is_winding_down
from resources.files import path_of
from resources.models.backend import Backend, CallFailed
from resources.models.budget import BYTES_PER_TOKEN, Budget, most_input_tokens, output_cap, worst_case_usd
from resources.models.catalog import Model
from resources.models.command_backend import CommandBackend
from resources.models.litellm_backend import LiteLlmBackend
from resources.models.local_backend import LocalBackend
from resources.models.secrets import known_secrets, scrub, secrets_in
from resources.models.shared_limit import SharedLimit
from resources.project import Project

MAX_ATTEMPTS = 5
FIRST_BACKOFF_S = 0.5
MAX_RETRY_AFTER_S = 300
MAX_FAILURES_IN_A_ROW = 25
HEAD_START_S = 2


@dataclass(frozen=True)
class Answered:
    """`is_final` is false where asking again may get a reply. A call that was `not_asked` was never sent."""

    completion: Completion
    is_final: bool


_WINDING_DOWN = Answered(Completion("not_asked", error="The run failed first."), is_final=False)


def backend_of(model: Model, project: Project) -> Backend:
    if model.kind == "command":
        return CommandBackend(model, project.folder)
    if model.kind == "local":
        return LocalBackend(model, project.config, project.folder)
    return LiteLlmBackend(model, project.config)


def open_client(model: Model, project: Project, budget: Budget | None) -> "Client":
    name = model.settings.limit
    limit = SharedLimit(path_of(project.data / "limits", name), project.config.limits[name]) if name else None
    return Client(model, backend_of(model, project), budget, limit)


class Client:
    def __init__(self, model: Model, backend: Backend, budget: Budget | None, limit: SharedLimit | None = None) -> None:
        self.model, self._backend, self._budget = model, backend, budget
        self.stop_reason: str | None = None
        self._slots = asyncio.Semaphore(model.concurrency)
        self._starting, self._first_returned = asyncio.Lock(), asyncio.Event()
        self._has_started = False
        self._failures_in_a_row = self._longest_output = 0
        self._limit = limit
        self.sources = model.sources
        settings = model.settings
        self._secrets = known_secrets(settings.api_key_env, settings.api_base, settings.params)
        self._secrets += secrets_in(settings.command or ())
        self._params_searched: list[Json] = [{}]

    def abilities(self, params: Json) -> Abilities:
        found = replace(self._backend.abilities(), **self.model.stated_abilities)
        # LiteLLM lists the limit on input. Any other figure is the whole window, which the reply shares.
        if found.context_tokens and (self.model.settings.context_tokens or self.model.kind == "local"):
            cap = output_cap(self.model.settings.params | params) or 0
            return replace(found, context_tokens=max(found.context_tokens - cap, 0))
        return found

    async def complete(self, messages: Sequence[Message], params: Json) -> Answered:
        if params not in self._params_searched:  # A variant's may hold a key of their own.
            self._params_searched.append(params)
            self._secrets = sorted({*self._secrets, *known_secrets(None, None, params)}, key=len, reverse=True)
        await self._start()
        try:
            async with self._slots:
                if is_winding_down():
                    return _WINDING_DOWN
                answered = await self._within_budget(messages, self.model.settings.params | params)
        finally:
            self._first_returned.set()
        return replace(answered, completion=self._scrubbed(answered.completion))

    async def _start(self) -> None:
        """The first call gets a head start, so that a bad key or parameter is refused once and not in a volley."""
        if self._first_returned.is_set():
            return
        async with self._starting:
            if self._has_started:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._first_returned.wait(), HEAD_START_S)
                self._first_returned.set()
                return
            self._has_started = True
            try:
                self._backend.check()
                self._backend.load()
            except (RefusedInput, CallFailed) as error:
                self._stop(str(error))

    async def _within_budget(self, messages: Sequence[Message], params: Json) -> Answered:
        if self._budget is None or self.stop_reason:
            return await self._with_retries(messages, params)
        try:
            reserved = worst_case_usd(self.model.name, self._backend.price(), messages, params)
        except RefusedInput as error:
            return self._stop(str(error))
        if exhausted := await self._budget.reserve_or_blame(reserved):
            return self._stop(
                f"The budget of ${exhausted.limit_usd:g} does not cover another call of up to ${reserved:.4f}."
            )
        if is_winding_down():
            self._budget.settle(reserved, 0.0)
            return _WINDING_DOWN
        cost = None
        try:
            answered = await self._with_retries(messages, params)
            cost = answered.completion.cost_usd if answered.is_final else 0.0
            return answered
        finally:
            self._budget.settle(reserved, cost)

    async def _with_retries(self, messages: Sequence[Message], params: Json) -> Answered:
        if self.stop_reason:
            return Answered(Completion("not_asked", error=self.stop_reason), is_final=False)
        for attempt in range(1, MAX_ATTEMPTS + 1):
            try:
                completion = await self._within_limit(messages, params)
            except CallFailed as error:
                failure = error
            else:
                self._failures_in_a_row = 0
                return Answered(completion, is_final=True)
            wait = max(failure.retry_after_s or 0, FIRST_BACKOFF_S * 2 ** (attempt - 1) * random.uniform(0.5, 1))
            if failure.remedy != "retry" or attempt == MAX_ATTEMPTS or wait > MAX_RETRY_AFTER_S or self.stop_reason:
                break
            await asyncio.sleep(wait)
        self._failures_in_a_row += failure.status == "error"
        if failure.remedy == "stop":
            self._stop(str(failure))
        elif self._failures_in_a_row >= max(MAX_FAILURES_IN_A_ROW, self.model.concurrency):
            self._stop(f"{self._failures_in_a_row} calls failed in a row, the last with: {failure}")
        return Answered(Completion(failure.status, error=str(failure)), is_final=False)

    async def _within_limit(self, messages: Sequence[Message], params: Json) -> Completion:
        """Each attempt counts as a request. Its output is expected to be as long as the longest so far."""
        if self._limit is None:
            return await self._attempt(messages, params)
        async with self._limit.admit(
            most_input_tokens(messages, params) // BYTES_PER_TOKEN + self._longest_output
        ) as used:
            completion = await self._attempt(messages, params)
            if completion.input_tokens is not None and completion.output_tokens is not None:
                with suppress(OSError):  # On a full disk, the reply matters more.
                    used(completion.input_tokens + completion.output_tokens)
                self._longest_output = max(self._longest_output, completion.output_tokens)
            return completion

    async def _attempt(self, messages: Sequence[Message], params: Json) -> Completion:
        started, limit = time.monotonic(), self.model.settings.timeout_s
        try:
            async with asyncio.timeout(limit):
                completion = await self._backend.complete(messages, params)
        except TimeoutError:
            completion = Completion("timed_out", error=f"No reply came within {limit:g} s.")
        return replace(completion, latency_s=round(time.monotonic() - started, 3))

    def _stop(self, reason: str) -> Answered:
        self.stop_reason = self.stop_reason or scrub(reason, self._secrets, shortest=6)
        return Answered(Completion("not_asked", error=self.stop_reason), is_final=False)

    def _scrubbed(self, completion: Completion) -> Completion:
        return replace(
            completion,
            text=scrub(completion.text, self._secrets, shortest=12),
            reasoning=completion.reasoning and scrub(completion.reasoning, self._secrets, shortest=12),
            message_fields=storable(completion.message_fields),
            error=completion.error and scrub(completion.error, self._secrets, shortest=6),
            model_version=completion.model_version and scrub(completion.model_version, self._secrets, shortest=12),
        )
