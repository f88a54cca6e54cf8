"""Anthropic's batches, which carry no name of ours: a lost one is known by the ids of its results."""

import os
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import anthropic

from flawline.records import Json
from resources.batches.api import CLOCK_SLACK_S, REQUEST_TIMEOUT_S, Search
from resources.models.backend import CallFailed
from resources.models.litellm_errors import failure_of
from schemas.stored.batches import Batch

_STATUS_BY_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}


class AnthropicBatches:
    most_calls, most_bytes = 100_000, 256 * 10**6

    def __init__(self, key: str | None, address: str | None, headers: Mapping[str, str]) -> None:
        address = address or os.environ.get("ANTHROPIC_API_BASE") or os.environ.get("ANTHROPIC_BASE_URL")
        address = address and address.rstrip("/").removesuffix("/v1/messages")
        self._client = anthropic.Anthropic(
            api_key=key, base_url=address, default_headers=headers, timeout=REQUEST_TIMEOUT_S
        )
        self._batches = self._client.messages.batches

    def create(self, name: str, bodies: Mapping[str, Json]) -> str:
        requests: Any = [{"custom_id": custom_id, "params": body} for custom_id, body in bodies.items()]
        return self._client.with_options(max_retries=0).messages.batches.create(requests=requests).id

    def search(self, batch: Batch) -> Search:
        earliest = datetime.fromisoformat(batch.sent_at).timestamp() - CLOCK_SLACK_S
        is_undecided = False
        for listed in self._batches.list(limit=100):  # Newest first.
            if listed.created_at.timestamp() < earliest:
                break
            if sum(listed.request_counts.to_dict().values()) != len(batch.calls):  # type: ignore[arg-type]
                continue
            if listed.processing_status != "ended":
                is_undecided = True
            elif any(result.custom_id in batch.calls for result in self._batches.results(listed.id)):
                return Search(listed.id)
        return Search(is_undecided=is_undecided)

    def has_ended(self, provider_id: str) -> bool:
        return self._batches.retrieve(provider_id).processing_status == "ended"

    def results(self, provider_id: str) -> Iterator[tuple[str | None, Json | CallFailed]]:
        for line in self._batches.results(provider_id):
            result: Json = line.result.to_dict(mode="json", warnings=False)
            if result["type"] == "succeeded":
                yield line.custom_id, result["message"]
            elif result["type"] == "errored":
                error = result["error"].get("error") or result["error"]
                message = f"In a batch: {error.get('message')}"
                yield line.custom_id, failure_of("", _STATUS_BY_ERROR.get(error.get("type")), message, message, ())
