"""One model during one run: its concurrency, its clock, the one retry layer, and when to stop it."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace

import tenacity

from flawline._storable import storable
from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.records import Completion, Json, Message
from resources.event_loop import is_winding_down
from resources.models.agent_backend import AgentBackend
from resources.models.backend import Backend, CallFailed, Received
from resources.models.budget import BYTES_PER_TOKEN, Budget, most_input_tokens, output_cap, worst_case_usd
from resources.models.catalog import Model
from resources.models.command_backend import CommandBackend
from resources.models.head_start import HeadStart
from resources.models.litellm_backend import LiteLlmBackend
from resources.models.local_backend import LocalBackend
from resources.models.pace import Pace
from resources.models.secrets import known_secrets, scrub, secrets_in
from resources.models.shared_limit import SharedLimit
from resources.project import Project
from resources.storage.files import path_of
from schemas.stored.ledger import Billing

MAX_ATTEMPTS = 5
FIRST_BACKOFF_S = 0.5
MAX_RETRY_AFTER_S = 300
MAX_FAILURES_IN_A_ROW = 25
HEAD_START_S = 1
"""For the first call, so that a bad key or parameter is refused once and not in a volley."""
CACHING_S = 20
"""For the first call of a marked prompt. Calls that start before it is read would each pay to cache it."""


@dataclass(frozen=True)
class Answered:
    """`is_final` is false where asking again may get a reply. A call that was `not_asked` was never sent."""

    completion: Completion
    is_final: bool
    added: Json = field(default_factory=dict)
    billing: Billing = field(default_factory=Billing)


class _NotSent(Exception):
    """The model was stopped, or the run failed, while the call waited."""


def _backoff_s(state: tenacity.RetryCallState) -> float:
    """Doubling with each attempt, and never shorter than the provider asked for."""
    failure = state.outcome.exception() if state.outcome else None
    asked_s = failure.retry_after_s if isinstance(failure, CallFailed) else None
    half = FIRST_BACKOFF_S / 2
    doubling = tenacity.wait_exponential(half) + tenacity.wait_random_exponential(half)
    return max(asked_s or 0, doubling(state))


def backend_of(model: Model, project: Project) -> Backend:
    if model.kind == "agent":
        return AgentBackend(model, project.folder)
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
        self.model, self.backend, self.budget = model, backend, budget
        self.stop_reason: str | None = None
        self._slots, self.pace = asyncio.Semaphore(model.concurrency), Pace(model.concurrency)
        self._first_call, self._caching = HeadStart(HEAD_START_S), dict[str, HeadStart]()
        self._is_loaded = self.has_answered = False
        self._failures_in_a_row = self._longest_output = 0
        self._limit = limit
        self.in_flight = 0
        self.spent_usd: float | None = 0.0
        """None once a reply's cost is unknown."""
        self.sources = model.sources
        settings = model.settings
        self._secrets = known_secrets(settings.api_key_env, settings.api_base, settings.params)
        self._secrets += secrets_in(settings.command or ())
        self._params_searched: list[Json] = [{}]

    def abilities(self, params: Json) -> Abilities:
        found = replace(self.backend.abilities(), **self.model.stated_abilities)
        # LiteLLM lists the limit on input. Any other figure is the whole window, which the reply shares.
        if found.context_tokens and (self.model.settings.context_tokens or self.model.kind == "local"):
            cap = output_cap(self.model.settings.params | params) or 0
            return replace(found, context_tokens=max(found.context_tokens - cap, 0))
        return found

    async def complete(self, messages: Sequence[Message], params: Json) -> Answered:
        self.note_secrets(params)
        self._load()
        async with self._first_call.turn(), self._slots, self._after_caching(messages):
            answered = await self._with_retries(messages, self.model.settings.params | params)
        return replace(answered, completion=self.scrubbed(answered.completion))

    async def try_once(self, messages: Sequence[Message], params: Json) -> Completion:
        """One attempt, outside any budget, to see whether the model can be reached."""
        self._load()
        try:
            return self.scrubbed((await self._attempt(messages, self.model.settings.params | params)).completion)
        except (CallFailed, _NotSent) as failure:
            return Completion("error", error=self.stop_reason or self.without_secrets(str(failure)))

    def note_secrets(self, params: Json) -> None:
        """A variant's parameters may hold a key of their own."""
        if params not in self._params_searched:
            self._params_searched.append(params)
            self._secrets = sorted({*self._secrets, *known_secrets(None, None, params)}, key=len, reverse=True)

    def _load(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            try:
                self.backend.check()
                self.backend.load()
            except (RefusedInput, CallFailed) as error:
                self.stop(str(error))

    def _after_caching(self, messages: Sequence[Message]) -> AbstractAsyncContextManager[None]:
        prefix = None if self.stop_reason else self.backend.cached_prefix(messages)
        return self._caching.setdefault(prefix, HeadStart(CACHING_S)).turn() if prefix else nullcontext()

    async def _with_retries(self, messages: Sequence[Message], params: Json) -> Answered:
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(self._is_worth_retrying),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS),
            wait=_backoff_s,
            reraise=True,
        )
        try:
            received: Received = await retrying(self._at_its_pace, messages, params)
        except _NotSent:
            return Answered(Completion("not_asked", error=self.stop_reason or "The run failed first."), is_final=False)
        except CallFailed as failure:
            return self._failed(failure)
        completion = received.completion
        self.has_answered |= completion.status != "timed_out"
        if self.has_answered:
            self._failures_in_a_row = 0
        else:
            self._count_failure(str(completion.error))
        is_cost_known = self.spent_usd is not None and completion.cost_usd is not None
        self.spent_usd = (self.spent_usd or 0) + (completion.cost_usd or 0) if is_cost_known else None
        return Answered(completion, True, received.added, received.billing)

    def _is_worth_retrying(self, error: BaseException) -> bool:
        if not isinstance(error, CallFailed) or self.stop_reason:
            return False
        return error.remedy == "retry" and (error.retry_after_s or 0) <= MAX_RETRY_AFTER_S

    def _failed(self, failure: CallFailed) -> Answered:
        if failure.remedy == "stop":
            self.stop(str(failure))
        elif failure.status == "error":
            self._count_failure(str(failure))
        return Answered(Completion(failure.status, error=str(failure)), is_final=False)

    def _count_failure(self, cause: str) -> None:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= max(MAX_FAILURES_IN_A_ROW, self.model.concurrency):
            self.stop(f"{self._failures_in_a_row} calls failed in a row, the last with: {cause}")

    async def _at_its_pace(self, messages: Sequence[Message], params: Json) -> Received:
        """Waits out any rate limit, which uses up none of the call's tries."""
        while True:
            async with self.pace.turn() as pauses:
                try:
                    received = await self._within_budget(messages, params)
                except CallFailed as failure:
                    if failure.remedy != "wait":
                        raise
                    if self.stop_reason or not self.pace.hold_back(pauses, failure.retry_after_s):
                        raise CallFailed(f"{failure} The rate limit does not lift: go on later.", "stop") from None
                    continue
            self.pace.note_reply()
            return received

    async def _within_budget(self, messages: Sequence[Message], params: Json) -> Received:
        """Each attempt is reserved for by itself, since one that is lost on the way may still be charged."""
        self._require_running()
        if self.budget is None:
            return await self._within_limit(messages, params)
        reserved = await self.reserve(self.budget, messages, params)
        if reserved is None:
            raise _NotSent
        cost: float | None = None
        try:
            received = await self._within_limit(messages, params)
            cost = received.completion.cost_usd
            return received
        except (CallFailed, _NotSent) as failure:
            cost = None if isinstance(failure, CallFailed) and failure.may_be_billed else 0.0
            raise
        finally:
            self.budget.settle(reserved, cost)

    async def reserve(
        self, budget: Budget, messages: Sequence[Message], params: Json, share: float = 1
    ) -> float | None:
        """The call's worst case, at this share of the price. If the budget does not cover it, the model is stopped."""
        try:
            amount = share * worst_case_usd(self.model.name, self.backend, messages, params)
        except RefusedInput as error:
            self.stop(str(error))
            return None
        if exhausted := await budget.reserve_or_blame(amount):
            self.stop(f"The budget of ${exhausted.limit_usd:g} does not cover another call of up to ${amount:.4f}.")
            return None
        return amount

    def _require_running(self) -> None:
        if self.stop_reason or is_winding_down():
            raise _NotSent

    async def _within_limit(self, messages: Sequence[Message], params: Json) -> Received:
        """Each attempt counts as a request. Its output is expected to be as long as the longest so far."""
        if self._limit is None:
            return await self._attempt(messages, params)
        async with self._limit.admit(
            most_input_tokens(messages, params) // BYTES_PER_TOKEN + self._longest_output
        ) as used:
            received = await self._attempt(messages, params)
            completion = received.completion
            if completion.input_tokens is not None and completion.output_tokens is not None:
                with suppress(OSError):  # On a full disk, the reply matters more.
                    used(completion.input_tokens + completion.output_tokens)
                self._longest_output = max(self._longest_output, completion.output_tokens)
            return received

    async def _attempt(self, messages: Sequence[Message], params: Json) -> Received:
        self._require_running()
        started, limit = time.monotonic(), self.model.call_limit_s
        self.in_flight += 1
        try:
            async with asyncio.timeout(limit):
                received = await self.backend.complete(messages, params)
        except TimeoutError:
            received = Received(Completion("timed_out", error=f"No reply came within {limit:g} s."))
        finally:
            self.in_flight -= 1
        latency_s = round(time.monotonic() - started, 3)
        return replace(received, completion=replace(received.completion, latency_s=latency_s))

    def stop(self, reason: str) -> None:
        self.stop_reason = self.stop_reason or self.without_secrets(reason)
        self.pace.end_pause()

    def without_secrets(self, error: str) -> str:
        return scrub(error, self._secrets, shortest=6)

    def scrubbed(self, completion: Completion) -> Completion:
        return replace(
            completion,
            text=scrub(completion.text, self._secrets, shortest=12),
            reasoning=completion.reasoning and scrub(completion.reasoning, self._secrets, shortest=12),
            message_fields=storable(completion.message_fields),
            error=completion.error and self.without_secrets(completion.error),
            model_version=completion.model_version and scrub(completion.model_version, self._secrets, shortest=12),
        )
