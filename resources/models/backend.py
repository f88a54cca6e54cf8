"""What a way of reaching a model provides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from flawline.benchmark import Abilities
from flawline.records import Completion, Json, Message, Status
from schemas.settings.config import Price
from schemas.stored.ledger import Billing

Remedy = Literal["retry", "wait", "give_up", "stop"]
"""Try the call again; pause the model, which met a rate limit; record the call as failed; or stop the model."""


class CallFailed(Exception):
    """`may_be_billed` is true where the provider may have done the work, as when the connection dropped."""

    def __init__(
        self,
        message: str,
        remedy: Remedy,
        status: Status = "error",
        retry_after_s: float | None = None,
        may_be_billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.remedy, self.status, self.retry_after_s = remedy, status, retry_after_s
        self.may_be_billed = may_be_billed


@dataclass(frozen=True)
class Received:
    """`added` is what Flawline put on the wire beside the request, and is no part of the ledger's key."""

    completion: Completion
    added: Json = field(default_factory=dict)
    billing: Billing = field(default_factory=Billing)


class Backend(Protocol):
    def check(self) -> None:
        """Raise `RefusedInput` if no call could succeed: a missing key, provider or program."""

    def load(self) -> None:
        """Do the slow preparations, which must not count as the model's time. May raise `CallFailed`."""

    def price(self, messages: Sequence[Message], params: Json) -> Price | None:
        """The highest that can apply to this call."""

    def output_cap(self, params: Json) -> int | None:
        """The most tokens that a call can give."""

    def abilities(self) -> Abilities:
        """As far as they are known without the user's settings."""

    def cached_prefix(self, messages: Sequence[Message]) -> str | None:
        """A digest of the start of the prompt, if the call will pay to have it cached."""

    async def complete(self, messages: Sequence[Message], params: Json) -> Received:
        """One attempt. Raises `CallFailed`."""
