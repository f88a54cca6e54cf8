"""Calls through LiteLLM."""

import gc
import logging
import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from typing import Any

from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.records import Completion, Json, Message, Status
from resources.models.backend import CallFailed
from resources.models.catalog import Model, unknown_model
from resources.models.litellm_errors import classify
from schemas.config import Config, Price

_OPENAI_LIKE = ("openai", "hosted_vllm", "litellm_proxy", "lm_studio")
_STATUS_BY_FINISH: dict[str, Status] = {
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), "truncated"),
    **dict.fromkeys(("content_filter", "refusal", "safety", "recitation", "prohibited_content"), "blocked"),
}
_FAILED_FINISHES = ("error", "abort", "aborted", "cancelled", "network_error", "insufficient_system_resource")


@cache
def import_litellm() -> Any:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    # In its default mode LiteLLM loads any .env file that it finds above its own folder.
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.telemetry = False
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    # Its own log would repeat providers' messages with the keys still in them.
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    # Otherwise the collector walks all that the big libraries have loaded, again and again, while calls are made.
    gc.freeze()
    return litellm


@cache
def _silent_logging() -> Any:
    """LiteLLM's record of a call, without the costing and the payload for callbacks, which are half of its work."""
    from litellm.litellm_core_utils.litellm_logging import Logging

    class SilentLogging(Logging):
        def response_cost_calculator(self, *arguments: Any, **options: Any) -> None:
            return None

        async def async_success_handler(self, *arguments: Any, **options: Any) -> None:
            return None

    return SilentLogging


class LiteLlmBackend:
    def __init__(self, model: Model, config: Config) -> None:
        self._model, self._settings, self._config = model, model.settings, config

    @cached_property
    def _provider(self) -> str:
        litellm = import_litellm()
        try:
            return str(litellm.get_llm_provider(self._settings.id, api_base=self._settings.api_base)[1])
        except litellm.BadRequestError:
            raise unknown_model(self._config, self._model) from None

    def check(self) -> None:
        variable = self._settings.api_key_env
        if variable and not os.environ.get(variable):
            raise RefusedInput(f"The model {self._model.name} needs a key in {variable}, which is not set.")
        if self._provider and not (variable or self._settings.api_base or self._model.endpoint_from_environment):
            missing = import_litellm().validate_environment(self._settings.id)["missing_keys"]
            # Clouds have other ways to sign in, which LiteLLM's list does not know of.
            if missing and all(name.endswith("_API_KEY") for name in missing):
                raise RefusedInput(f"The model {self._model.name} needs a key in {missing[0]}, which is not set.")

    def load(self) -> None:
        import_litellm()

    @cached_property
    def _listed(self) -> Json:
        """The model's row of LiteLLM's price list. Someone else's endpoint does not charge those prices."""
        if self._settings.api_base:
            return {}
        prices, model_id = import_litellm().model_cost, str(self._settings.id)
        row: Json = prices.get(model_id) or prices.get(model_id.removeprefix(f"{self._provider}/")) or {}
        return row if "input_cost_per_token" in row and "output_cost_per_token" in row else {}

    def price(self) -> Price | None:
        if self._settings.usd_per_million_tokens or not self._listed:
            return self._settings.usd_per_million_tokens

        def highest(*prefixes: str) -> float:
            rates = (
                rate for name, rate in self._listed.items() if name.startswith(prefixes) and "priority" not in name
            )
            return 1e6 * max(rate for rate in rates if isinstance(rate, int | float))

        return Price(
            input=highest("input_cost_per_token"),
            output=highest("output_cost_per_token", "output_cost_per_reasoning_token"),
        )

    def abilities(self) -> Abilities:
        names = ("max_input_tokens", "supports_pdf_input", "supports_function_calling")
        return Abilities(*(self._listed.get(name) for name in names))

    async def complete(self, messages: Sequence[Message], params: Json) -> Completion:
        sent, call_id = [dict(message) for message in messages], uuid.uuid4().hex
        record = _silent_logging()(self._settings.id, sent, False, "acompletion", datetime.now(), call_id, call_id)
        try:
            response = await import_litellm().acompletion(
                model=self._settings.id,
                messages=sent,
                litellm_logging_obj=record,
                litellm_call_id=call_id,
                max_retries=0,
                timeout=self._settings.timeout_s + 60,  # The caller's own clock decides what is a time-out.
                **self._connection(params) | params,
            )
            choice = response.choices[0]
        except Exception as error:
            raise classify(error, params) from None
        return self._read(response, choice)

    def _connection(self, params: Json) -> Json:
        connection: Json = {}
        if self._settings.api_key_env:
            connection["api_key"] = os.environ[self._settings.api_key_env].strip()
        elif (usual := os.environ.get(f"{self._provider.upper()}_API_KEY", "")) != usual.strip():
            connection["api_key"] = usual.strip()  # No header may end in a space or a carriage return.
        if self._settings.api_base:
            connection["api_base"] = self._settings.api_base
        if self._settings.api_base or self._model.endpoint_from_environment:
            if not self._settings.api_key_env and not self._has_usual_key:
                connection["api_key"] = "none"  # Local servers want no key, but the client insists on one.
            if self._provider in _OPENAI_LIKE:
                # LiteLLM cannot know what such a server accepts, so the server is left to say.
                connection["allowed_openai_params"] = [
                    name for name in params if name in ("reasoning_effort", "thinking")
                ]
        return connection

    @cached_property
    def _has_usual_key(self) -> bool:
        return self._provider not in ("openai", "anthropic") or bool(
            os.environ.get(f"{self._provider.upper()}_API_KEY")
        )

    def _read(self, response: Any, choice: Any) -> Completion:
        message, extra = choice.message, getattr(choice, "provider_specific_fields", None) or {}
        finishes = [str(reason).lower() for reason in (extra.get("native_finish_reason"), choice.finish_reason)]
        if finishes[0] in _FAILED_FINISHES or extra.get("error"):
            raise CallFailed(f"The provider broke off its reply ({extra.get('error') or finishes[0]}).", "retry")
        status: Status = next((_STATUS_BY_FINISH[reason] for reason in finishes if reason in _STATUS_BY_FINISH), "ok")
        usage = getattr(response, "usage", None)
        # LiteLLM turns missing usage into zeros, and no prompt has zero tokens.
        tokens = (usage.prompt_tokens, usage.completion_tokens) if usage and usage.prompt_tokens else None
        fields = {
            "tool_calls": [call.model_dump(exclude_none=True) for call in message.tool_calls or ()],
            "thinking_blocks": getattr(message, "thinking_blocks", None),
        }
        return Completion(
            status,
            message.content or "",
            reasoning=getattr(message, "reasoning_content", None) or None,
            message_fields={name: value for name, value in fields.items() if value},
            error="The provider's content filter stopped the reply." if status == "blocked" else None,
            cost_usd=self._cost(response, tokens),
            input_tokens=tokens[0] if tokens else None,
            output_tokens=tokens[1] if tokens else None,
            model_version=response.model,
        )

    def _cost(self, response: Any, tokens: tuple[int, int] | None) -> float | None:
        if tokens and self._settings.usd_per_million_tokens:
            return self._settings.usd_per_million_tokens.of(*tokens)
        if tokens and self._listed:
            # It knows of cached tokens and long-context rates. If it fails, the reply must still be kept.
            with suppress(Exception):
                return float(import_litellm().completion_cost(response, self._settings.id)) or None
        return None
