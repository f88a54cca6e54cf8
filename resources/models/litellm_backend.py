"""Calls through LiteLLM."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from flawline.benchmark import Abilities
from flawline.records import Completion, Json, Message
from resources.models.backend import CallFailed, Received
from resources.models.budget import BYTES_PER_TOKEN, most_input_tokens, output_cap
from resources.models.cache_marks import repeated_prefix, with_mark, without_hints
from resources.models.catalog import Model, unknown_model
from resources.models.credentials import check_credentials
from resources.models.listing import Listing
from resources.models.litellm_errors import classify
from resources.models.litellm_import import import_litellm
from resources.models.litellm_replies import REASONING_FIELDS, billing_of, botched_tool_call, completion_of
from resources.models.litellm_wire import Exchange
from schemas.settings.config import CACHE_WRITE_SURCHARGE, Config, Price
from schemas.stored.ledger import Billing

_OPENAI_LIKE = ("openai", "hosted_vllm", "litellm_proxy", "lm_studio")
_OLLAMA = ("ollama", "ollama_chat")


class LiteLlmBackend:
    def __init__(self, model: Model, config: Config) -> None:
        self._model, self._settings, self._config = model, model.settings, config

    @cached_property
    def provider(self) -> str:
        litellm = import_litellm()
        try:
            return str(litellm.get_llm_provider(self._settings.id, api_base=self._settings.api_base)[1])
        except litellm.BadRequestError:
            raise unknown_model(self._config, self._model) from None

    @property
    def bare_id(self) -> str:
        return str(self._settings.id).removeprefix(f"{self.provider}/")

    def check(self) -> None:
        check_credentials(self._model, self.provider, import_litellm())

    def load(self) -> None:
        import_litellm()

    @cached_property
    def listing(self) -> Listing:
        """A server that only speaks a provider's protocol may have any model under a listed name."""
        if self.provider in _OLLAMA or (self._settings.api_base and self.provider in _OPENAI_LIKE):
            return Listing({})
        table = import_litellm().model_cost
        return Listing(table.get(self._settings.id) or table.get(self.bare_id) or {})

    @property
    def _has_listed_price(self) -> bool:
        """Someone else's endpoint does not charge the listed prices."""
        return self.listing.has_prices and not self._settings.api_base

    def price(self, messages: Sequence[Message], params: Json) -> Price | None:
        price = self._settings.usd_per_million_tokens
        if price is None and self._has_listed_price:
            price = self.listing.highest_price(params.get("service_tier"), most_input_tokens(messages, params))
        if price and self.cached_prefix(messages):
            return price.model_copy(update={"input": price.input * (1 + CACHE_WRITE_SURCHARGE)})
        return price

    def output_cap(self, params: Json) -> int | None:
        return output_cap(params, default=self.listing.output_cap)

    def abilities(self) -> Abilities:
        names = ("max_input_tokens", "supports_pdf_input", "supports_function_calling")
        return Abilities(*(self.listing.row.get(name) for name in names)) if self._has_listed_price else Abilities()

    def cached_prefix(self, messages: Sequence[Message]) -> str | None:
        has_own_marks = "cache_control" in self._settings.params
        return repeated_prefix(messages) if self.provider == "anthropic" and not has_own_marks else None

    async def complete(self, messages: Sequence[Message], params: Json) -> Received:
        exchange, added = self.prepare(messages, params)
        # The caller's own clock decides what is a time-out.
        exchange.options = self.connection(params) | {"timeout": self._settings.timeout_s + 60} | exchange.options
        if self._settings.stream:
            exchange.is_streamed = added["stream"] = True
        try:
            response = await exchange.send()
            return self.read(response, exchange.body, params, added)
        except CallFailed:
            raise
        except Exception as error:
            if botched := botched_tool_call(exchange.body):
                return self.read(botched, {}, params, added)
            raise classify(error, params) from None

    def prepare(self, messages: Sequence[Message], params: Json) -> tuple[Exchange, Json]:
        """The request, and what Flawline has added to it."""
        added = self._added_params(messages, params)
        options = params | added
        if self.provider in _OLLAMA:
            # Or Ollama would cut a long prompt without a word.
            options["extra_body"] = {"truncate": False} | params.get("extra_body", {})
            added["truncate"] = options["extra_body"]["truncate"]
        if sent_back := [name for name in REASONING_FIELDS if any(name in message for message in messages)]:
            added["sent_back"] = sent_back
        if self.cached_prefix(messages):
            return Exchange(str(self._settings.id), with_mark(messages), options), added | {"cache_mark": True}
        return Exchange(str(self._settings.id), without_hints(messages), options), added

    def _added_params(self, messages: Sequence[Message], params: Json) -> Json:
        added: Json = {}
        if self.provider in _OLLAMA and self._settings.context_tokens and "num_ctx" not in params:
            added["num_ctx"] = self._settings.context_tokens
        cap = self.listing.output_cap
        if cap and output_cap(params, default=0) == 0:
            # Some servers refuse a cap that does not fit beside the prompt. Without one, they stop within the listed.
            window = self.listing.row.get("max_input_tokens") or 0
            fits = cap + 2 * most_input_tokens(messages, params) // BYTES_PER_TOKEN <= window
            if fits or "claude" in self.bare_id:
                added["max_tokens"] = cap
        return added

    def connection(self, params: Json) -> Json:
        connection: Json = {}
        if self._settings.api_key_env:
            connection["api_key"] = os.environ[self._settings.api_key_env].strip()
        elif (usual := os.environ.get(f"{self.provider.upper()}_API_KEY", "")) != usual.strip():
            connection["api_key"] = usual.strip()  # No header may end in a space or a carriage return.
        if self._settings.api_base:
            connection["api_base"] = self._settings.api_base
        if self._settings.api_base or self._model.endpoint_from_environment:
            if not self._settings.api_key_env and not self._has_usual_key:
                connection["api_key"] = "none"  # Local servers want no key, but the client insists on one.
            if self.provider in _OPENAI_LIKE:
                # LiteLLM cannot know what such a server accepts, so the server is left to say.
                connection["allowed_openai_params"] = [
                    name for name in params if name in ("reasoning_effort", "thinking")
                ]
        return connection

    @cached_property
    def _has_usual_key(self) -> bool:
        return self.provider not in ("openai", "anthropic") or bool(os.environ.get(f"{self.provider.upper()}_API_KEY"))

    def read(self, response: Any, body: Json, params: Json, added: Json, share: float = 1.0) -> Received:
        """`share` is of the usual price."""
        completion = completion_of(response, body, self.provider)
        billing = replace(billing_of(response, self.provider), share=share)
        cost = self._cost(response, completion, billing, params)
        return Received(replace(completion, cost_usd=cost), added, billing)

    def _cost(self, response: Any, completion: Completion, billing: Billing, params: Json) -> float | None:
        if completion.input_tokens is None or completion.output_tokens is None:
            return None
        if price := self._settings.usd_per_million_tokens:
            return price.of(completion.input_tokens, completion.output_tokens, billing)
        reported = getattr(response.usage, "cost", None)
        if isinstance(reported, int | float) and self.provider in ("openrouter", *_OPENAI_LIKE):
            return float(reported)
        if self._has_listed_price:
            # It knows of cached tokens and long-context rates. If it fails, the reply must still be kept.
            with suppress(Exception):
                tier = params.get("service_tier")
                listed = import_litellm().completion_cost(response, self._settings.id, service_tier=tier)
                return billing.share * float(listed) or None
        return None
