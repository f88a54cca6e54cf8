"""What a provider's batch API offers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from flawline.records import Json
from resources.models.backend import CallFailed
from schemas.stored.batches import Batch

REQUEST_TIMEOUT_S = 600
CLOCK_SLACK_S = 3600
"""How far back from its own time a batch is looked for, since our clock is not the provider's."""


@dataclass(frozen=True)
class Search:
    """For a batch whose id was never written down. It is undecided while a batch that may be it is under way."""

    provider_id: str | None = None
    is_undecided: bool = False


class BatchApi(Protocol):
    most_calls: int
    most_bytes: int

    def create(self, name: str, bodies: Mapping[str, Json]) -> str:
        """Returns the provider's id. It is tried once, since a second try could make a second batch."""

    def search(self, batch: Batch) -> Search: ...

    def has_ended(self, provider_id: str) -> bool: ...

    def results(self, provider_id: str) -> Iterator[tuple[str | None, Json | CallFailed]]:
        """Each finished call's id, and its body or its failure. A failure of the whole batch has no id."""
