"""Which models have a batch API, and their calls as it takes and returns them. LiteLLM does the translating."""

from collections.abc import Sequence
from typing import Any

from flawline.records import Json, Message
from resources.batches.api import BatchApi
from resources.models.backend import Backend, Received
from resources.models.litellm_backend import LiteLlmBackend
from resources.models.litellm_import import import_litellm
from resources.models.litellm_wire import Exchange
from schemas.stored.ledger import BATCH_SHARE

_NOT_IN_THE_BODY = ("extra_headers", "extra_query")


def batching_backend(backend: Backend) -> LiteLlmBackend | None:
    """The backend, if its provider takes batches of this model's calls."""
    if not isinstance(backend, LiteLlmBackend) or backend.provider not in ("openai", "anthropic"):
        return None
    is_on_responses_path = backend.listing.row.get("mode") == "responses" or backend.bare_id.startswith("responses/")
    return None if is_on_responses_path else backend


def open_api(backend: LiteLlmBackend, params: Json) -> BatchApi:
    connection = backend.connection({})
    arguments = connection.get("api_key"), connection.get("api_base"), params.get("extra_headers") or {}
    if backend.provider == "anthropic":
        from resources.batches.anthropic_api import AnthropicBatches

        return AnthropicBatches(*arguments)
    from resources.batches.openai_api import OpenAiBatches

    return OpenAiBatches(*arguments)


def request_body(backend: LiteLlmBackend, messages: Sequence[Message], params: Json) -> tuple[Json, Json]:
    """What a direct call would post, and what Flawline has added to it."""
    exchange, added = backend.prepare(messages, params)
    options = _provider_options(backend, exchange.options)
    extra = options.pop("extra_body", None) or {}
    body = _translator(backend).transform_request(backend.bare_id, list(exchange.messages), options, {}, {})
    return body | extra, added | {"batch": True}


def read_body(backend: LiteLlmBackend, body: Json, params: Json, added: Json) -> Received:
    import httpx

    options = _provider_options(backend, params)
    response = _translator(backend).transform_response(
        model=backend.bare_id,
        raw_response=httpx.Response(200, json=body),
        model_response=import_litellm().ModelResponse(),
        logging_obj=Exchange(backend.bare_id, [], {}).record(),
        request_data={},
        messages=[],
        optional_params=options,
        litellm_params={},
        encoding=None,
        json_mode=options.get("json_mode"),
    )
    return backend.read(response, body, params, added, BATCH_SHARE)


def _translator(backend: LiteLlmBackend) -> Any:
    litellm = import_litellm()
    provider = litellm.LlmProviders(backend.provider)
    return litellm.utils.ProviderConfigManager.get_provider_chat_config(backend.bare_id, provider)


def _provider_options(backend: LiteLlmBackend, params: Json) -> Json:
    params = {name: value for name, value in params.items() if name not in _NOT_IN_THE_BODY}
    allowed = backend.connection(params).get("allowed_openai_params")
    options: Json = import_litellm().get_optional_params(
        model=backend.bare_id, custom_llm_provider=backend.provider, allowed_openai_params=allowed, **params
    )
    options.pop("stream", None)
    return options
