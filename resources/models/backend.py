"""What a way of reaching a model provides."""

from collections.abc import Sequence
from typing import Literal, Protocol

from flawline.benchmark import Abilities
from flawline.records import Completion, Json, Message, Status
from schemas.settings.config import Price

Remedy = Literal["retry", "give_up", "stop"]
"""Try the call again; record it as failed; or stop the model, since every call would fail alike."""


class CallFailed(Exception):
    def __init__(
        self, message: str, remedy: Remedy, status: Status = "error", retry_after_s: float | None = None
    ) -> None:
        super().__init__(message)
        self.remedy, self.status, self.retry_after_s = remedy, status, retry_after_s


class Backend(Protocol):
    def check(self) -> None:
        """Raise `RefusedInput` if no call could succeed: a missing key, provider or program."""

    def load(self) -> None:
        """Do the slow preparations, which must not count as the model's time. May raise `CallFailed`."""

    def price(self) -> Price | None:
        """The highest that applies."""

    def abilities(self) -> Abilities:
        """As far as they are known without the user's settings."""

    async def complete(self, messages: Sequence[Message], params: Json) -> Completion:
        """One attempt. Raises `CallFailed`."""
