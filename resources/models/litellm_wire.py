"""One request through LiteLLM, with the provider's own body beside what LiteLLM makes of it."""

import json
import uuid
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any

from flawline.records import Json, Message
from resources.models.litellm_import import import_litellm, silent_logging

_EXCHANGE: ContextVar["Exchange"] = ContextVar("exchange")


@dataclass
class Exchange:
    model_id: str
    messages: Sequence[Message]
    options: Json
    is_streamed: bool = False
    _details: Json = field(default_factory=dict)
    _kept_body: bytes = b""

    @property
    def body(self) -> Json:
        """As the provider wrote it, where LiteLLM lets it be seen."""
        with suppress(ValueError, TypeError, KeyError):
            body = json.loads(self._kept_body or self._details["original_response"])
            return body if isinstance(body, dict) else {}
        return {}

    def record(self) -> Any:
        call_id = uuid.uuid4().hex
        started = self.model_id, list(self.messages), self.is_streamed, "acompletion", datetime.now()
        record = silent_logging()(*started, call_id, call_id)
        self._details = record.model_call_details
        return record

    async def send(self) -> Any:
        record, options = self.record(), dict(self.options)
        if self.is_streamed:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        if self.model_id.startswith("ollama/"):
            _EXCHANGE.set(self)
            options["client"] = _client_that_keeps_bodies()
        response = await import_litellm().acompletion(
            model=self.model_id,
            messages=list(self.messages),
            litellm_logging_obj=record,
            litellm_call_id=record.litellm_call_id,
            max_retries=0,
            **options,
        )
        return await _joined(response) if self.is_streamed else response


@cache
def _client_that_keeps_bodies() -> Any:
    """For Ollama's /api/generate, of whose body LiteLLM keeps neither a copy nor the reason for stopping."""
    from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

    async def keep(response: Any) -> None:
        exchange, content = _EXCHANGE.get(), await response.aread()
        # A stream is a line of JSON for each chunk, and the last has the reason.
        exchange._kept_body = content.strip().rpartition(b"\n")[2] if exchange.is_streamed else content

    return AsyncHTTPHandler(event_hooks={"response": [keep]})


async def _joined(stream: Any) -> Any:
    """The whole reply. Where the server reported no usage, LiteLLM's own count is dropped."""
    chunks = [chunk async for chunk in stream]
    reported = [chunk for chunk in stream.chunks if getattr(chunk, "usage", None) and chunk.usage.total_tokens]
    response = import_litellm().stream_chunk_builder([*_without_usage(chunks), *_usage_alone(reported)])
    # The chunks bear the id that was asked for, and keep the dated one aside.
    versions = (chunk._hidden_params.get("provider_response_model") for chunk in chunks)
    response.model = next(filter(None, versions), response.model)
    if not reported:
        response.usage = None
    return response


def _without_usage(chunks: Sequence[Any]) -> list[Any]:
    return [chunk.model_copy(update={"usage": None}) if getattr(chunk, "usage", None) else chunk for chunk in chunks]


def _usage_alone(chunks: Sequence[Any]) -> list[Any]:
    return [chunk.model_copy(update={"choices": []}) for chunk in chunks]
