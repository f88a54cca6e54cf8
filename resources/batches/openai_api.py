"""OpenAI's batches: a file of requests goes up, and files of replies and of errors come back."""

import json
import os
from collections.abc import Iterator, Mapping
from datetime import datetime

import openai

from flawline.records import Json
from resources.batches.api import CLOCK_SLACK_S, REQUEST_TIMEOUT_S, Search
from resources.models.backend import CallFailed
from resources.models.litellm_errors import failure_of
from schemas.stored.batches import Batch

_ENDED = ("completed", "failed", "expired", "cancelled")
_UNFINISHED = ("batch_expired", "batch_cancelled")
_NAME = "flawline_batch"


class OpenAiBatches:
    most_calls, most_bytes = 50_000, 200 * 10**6

    def __init__(self, key: str | None, address: str | None, headers: Mapping[str, str]) -> None:
        address = address or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
        self._client = openai.OpenAI(api_key=key, base_url=address, default_headers=headers, timeout=REQUEST_TIMEOUT_S)

    def create(self, name: str, bodies: Mapping[str, Json]) -> str:
        lines = [
            json.dumps({"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}) + "\n"
            for custom_id, body in bodies.items()
        ]
        file = self._client.files.create(file=(f"{name}.jsonl", "".join(lines).encode()), purpose="batch")
        created = self._client.with_options(max_retries=0).batches.create(
            input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h", metadata={_NAME: name}
        )
        return created.id

    def search(self, batch: Batch) -> Search:
        earliest = datetime.fromisoformat(batch.sent_at).timestamp() - CLOCK_SLACK_S
        for listed in self._client.batches.list(limit=100):  # Newest first.
            if (listed.metadata or {}).get(_NAME) == batch.name:
                return Search(listed.id)
            if listed.created_at < earliest:
                break
        return Search()

    def has_ended(self, provider_id: str) -> bool:
        return self._client.batches.retrieve(provider_id).status in _ENDED

    def results(self, provider_id: str) -> Iterator[tuple[str | None, Json | CallFailed]]:
        batch = self._client.batches.retrieve(provider_id)
        if batch.status == "failed":
            causes = [str(error.message) for error in (batch.errors and batch.errors.data) or ()]
            yield None, CallFailed(f"The provider refused the batch. {' '.join(causes[:1])}", "stop")
        for file_id in filter(None, (batch.output_file_id, batch.error_file_id)):
            for line in filter(None, self._client.files.content(file_id).content.splitlines()):
                result = json.loads(line)
                if (result.get("error") or {}).get("code") not in _UNFINISHED:
                    yield result["custom_id"], _outcome(result)


def _outcome(result: Json) -> Json | CallFailed:
    response = result.get("response") or {}
    body: Json = response.get("body") or {}
    if response.get("status_code") == 200:
        return body
    error = result.get("error") or body.get("error") or {}
    return failure_of("", response.get("status_code"), f"In a batch: {error.get('message')}", json.dumps(error), ())
