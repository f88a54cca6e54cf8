"""The embedded model: mistralrs in this process, registered as LiteLLM's provider `local`."""

import asyncio
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.records import Json, Message
from resources.models.backend import CallFailed, Received
from resources.models.catalog import DEFAULT_LOCAL_MODEL, LOCAL, Model
from resources.models.litellm_backend import LiteLlmBackend
from resources.models.litellm_import import import_litellm
from schemas.settings.config import Config, Price

_FILES = {"allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model"], "ignore_patterns": ["*/*"]}
_PARAMS = ("max_tokens", "temperature", "top_p", "top_k", "min_p", "presence_penalty", "frequency_penalty")
_DEFAULT_CONTEXT_TOKENS = 8192
_ONE_AT_A_TIME = ThreadPoolExecutor(max_workers=1)


class LocalBackend(LiteLlmBackend):
    def __init__(self, model: Model, config: Config, project_folder: Path) -> None:
        super().__init__(model, config)
        self._source = str(model.settings.id).removeprefix(f"{LOCAL}/")
        self._project_folder = project_folder
        self._weights = ""

    def check(self) -> None:
        if unknown := [name for name in self._settings.params if name not in _PARAMS]:
            raise RefusedInput(f"A local model takes no {unknown[0]!r}. Its params are {', '.join(_PARAMS)}.")

    def load(self) -> None:
        folder = self._project_folder / Path(self._source).expanduser()
        self._weights = str(folder) if folder.is_dir() else _download(self._source)
        try:
            _runner(self._weights)
        except Exception as error:
            raise CallFailed(f"{self._source} could not be loaded: {error}", "stop") from error
        _register_provider()

    def price(self, messages: Sequence[Message], params: Json) -> Price:
        return Price(input=0, output=0)

    def abilities(self) -> Abilities:
        is_default = self._source == DEFAULT_LOCAL_MODEL
        return Abilities(_DEFAULT_CONTEXT_TOKENS if is_default else None, takes_pdf=False, takes_tools=False)

    async def complete(self, messages: Sequence[Message], params: Json) -> Received:
        if unknown := [name for name in params if name not in _PARAMS]:
            raise CallFailed(f"A local model takes no {unknown[0]!r}.", "stop")
        # LiteLLM has not heard of some of these, so they travel to the provider as one.
        received = await super().complete(messages, {"local": {"weights": self._weights, "sampling": params}})
        return Received(replace(received.completion, cost_usd=0.0, model_version=self._source))

    @cached_property
    def provider(self) -> str:
        return LOCAL

    def connection(self, params: Json) -> Json:
        return {}


def _download(repository: str) -> str:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    options: Json = _FILES
    try:
        cached = Path(snapshot_download(repository, local_files_only=True, **options))
        if all(
            any(cached.glob(needed)) for needed in ("*.safetensors", "tokenizer.json", "*_config.json", "config.json")
        ):
            return str(cached)
    except (OSError, ValueError):
        pass
    print(f"Downloading {repository} from Hugging Face, once.", file=sys.stderr)
    try:
        return str(snapshot_download(repository, **options))
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise CallFailed(f"{repository} is not a folder, and could not be downloaded: {cause}", "stop") from error


@lru_cache(maxsize=1)
def _runner(weights: str) -> Any:
    os.environ.setdefault("RUST_LOG", "error")
    from mistralrs import ModelDType, Runner, Which

    # Without the limit on cached prefixes, memory grows with every prompt.
    plain: Any = Which.Plain(model_id=weights, dtype=ModelDType.F32)
    return Runner(plain, prefix_cache_n=0)


def _generate(model: str, messages: list[Message], weights: str, sampling: Json) -> Any:
    from mistralrs import ChatCompletionRequest

    litellm = import_litellm()
    try:
        request = ChatCompletionRequest(model="default", messages=messages, **sampling)
        response = _runner(weights).send_chat_completion_request(request)
    except (ValueError, TypeError) as error:
        is_too_long = "sequence length" in str(error).lower()
        raise (litellm.ContextWindowExceededError if is_too_long else litellm.BadRequestError)(
            str(error), model=model, llm_provider=LOCAL
        ) from error
    choice, usage = response.choices[0], response.usage
    message = {"role": "assistant", "content": choice.message.content}
    return litellm.ModelResponse(
        choices=[{"index": 0, "finish_reason": choice.finish_reason, "message": message}],
        usage={"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens},
    )


@cache
def _register_provider() -> None:
    litellm = import_litellm()

    class Provider(litellm.CustomLLM):  # type: ignore[name-defined]
        async def acompletion(self, model: str, messages: list[Message], optional_params: Json, **_: Any) -> Any:
            local = optional_params["local"]
            arguments = model, messages, local["weights"], local["sampling"]
            return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _generate, *arguments)

    litellm.custom_provider_map = [*litellm.custom_provider_map, {"provider": LOCAL, "custom_handler": Provider()}]
    litellm.utils.custom_llm_setup()
