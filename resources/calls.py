"""What the calls of one stage share: the ledger, the budget, each model's client, and the queue of a batch."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from types import TracebackType
from typing import Self

from flawline.records import Completion, Json, Message
from flawline.report.wording import counted, dollars
from flawline.sandbox import Sandbox
from resources.models.budget import Budget
from resources.models.catalog import Model, find_model
from resources.models.client import Answered, Client, open_client
from resources.project import Project
from resources.storage.costs import total
from resources.storage.ledger import Ledger
from schemas.stored.batches import BatchedCall

IN_A_BATCH = Completion("not_asked", error="It is left to a batch, which has not answered yet.")


@dataclass(frozen=True)
class Wanted:
    """A call that an offline run would have made."""

    model: Model
    messages: Sequence[Message]
    params: Json
    may_be_batched: bool


@dataclass(frozen=True)
class Queued:
    """A call for the next batch of this model. `params` are all that it is sent with."""

    model: str
    messages: Sequence[Message]
    params: Json
    call: BatchedCall


class Caller:
    """All the calls of one stage of one run. What it is not given, it takes from the project."""

    def __init__(
        self,
        project: Project,
        *,
        is_offline: bool = False,
        budget: Budget | None = None,
        ledger: Ledger | None = None,
        open_client: Callable[[Model, Project, Budget | None], Client] = open_client,
        open_sandbox: Callable[[Project], Sandbox] | None = None,
    ) -> None:
        self.project, self.is_offline, self._budget = project, is_offline, budget
        self.ledger = ledger or Ledger(project.ledger_folder)
        self.on_wanted: Callable[[Wanted], None] = lambda wanted: None
        self._open_client, self._open_sandbox = open_client, open_sandbox
        self._clients: dict[str, Client] = {}
        self.queue: dict[str, Queued] | None = None
        """Not None while calls are left to batches."""
        self.time_outs: dict[str, Answered] = {}
        """Those of a model that had answered nothing yet. They count once it has."""

    @cached_property
    def withheld(self) -> dict[str, Completion]:
        """What stands in for each call that a batch holds, or has just failed to answer."""
        return {call.claim: IN_A_BATCH for batch in self.project.batches.pending() for call in batch.calls.values()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.ledger.close()

    def client(self, name: str) -> Client:
        if name not in self._clients:
            model = find_model(self.project.config, name)
            self._clients[name] = self._open_client(model, self.project, self._budget)
        return self._clients[name]

    @contextmanager
    def replaying(self) -> Iterator[None]:
        """Within it, no call is made."""
        before, self.is_offline = self.is_offline, True
        try:
            yield
        finally:
            self.is_offline = before

    def sandbox(self) -> Sandbox:
        from resources.sandbox import open_sandbox

        return (self._open_sandbox or open_sandbox)(self.project)

    def stops(self, among: Collection[str] | None = None) -> list[str]:
        """Why each model that was stopped was."""
        clients = [(name, client) for name, client in self._clients.items() if among is None or name in among]
        return [f"{name} was stopped. {client.stop_reason}" for name, client in clients if client.stop_reason]

    def activity(self, among: Collection[str] | None = None) -> str:
        """For a line of progress."""
        clients = [client for name, client in list(self._clients.items()) if among is None or name in among]
        waiting, spent = sum(client.in_flight for client in clients), total([client.spent_usd for client in clients])
        pause_s = max((client.pace.pause_left_s for client in clients), default=0)
        pause = f", paused for {pause_s:.0f} s by a rate limit" if pause_s else ""
        return f"waiting for {counted(waiting, 'call')}, spent {dollars(spent)}{pause}"
