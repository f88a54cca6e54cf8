"""From a model's name to its settings."""

import os
from dataclasses import dataclass
from typing import Literal

from flawline.digests import digest
from flawline.errors import RefusedInput, suggest
from flawline.records import Json
from resources.models.secrets import public_settings, public_url
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, check_name
from schemas.settings.config import Config, ModelSettings

LOCAL = "local"
DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_LOCAL_PARAMS: Json = {"temperature": 0, "max_tokens": 2048}
# The default model rambles and solves nothing, so it is not given long.
_DEFAULT_LOCAL_PARAMS: Json = {"temperature": 0, "max_tokens": 192}
_CONCURRENCY = {"litellm": 8, "command": 4, "agent": 2, "local": 1}

Kind = Literal["litellm", "local", "command", "agent"]


@dataclass(frozen=True)
class Model:
    name: str
    settings: ModelSettings

    @property
    def kind(self) -> Kind:
        if self.settings.id is None:
            return "agent" if self.settings.agent else "command"
        return "local" if self.settings.id.startswith(f"{LOCAL}/") else "litellm"

    @property
    def concurrency(self) -> int:
        return 1 if self.kind == "local" else self.settings.concurrency or _CONCURRENCY[self.kind]

    @property
    def call_limit_s(self) -> float | None:
        """None for an agent, whose backend keeps the time itself, so that what the agent has left is not lost."""
        return None if self.kind == "agent" else self.settings.timeout_s

    @property
    def stated_abilities(self) -> Json:
        return self.settings.model_dump(include={"context_tokens", "takes_pdf", "takes_tools"}, exclude_none=True)

    @property
    def identity(self) -> Json:
        """All that can change a reply, and nothing that cannot: no alias, time limit, concurrency or key."""
        identity: Json = public_settings(self._written_identity)
        return identity

    @property
    def sources(self) -> list[Json]:
        """Who is asked, in each spelling that the ledger may have for it. Only the first may be stored."""
        endpoint = {"endpoint": self.endpoint_from_environment}
        present, written = self.identity | endpoint, self._written_identity | endpoint
        return [present] if source_name(present) == source_name(written) else [present, written]

    @property
    def _written_identity(self) -> Json:
        """With any key that a command or the path of an address holds, as the first release stored it."""
        if self.settings.command:
            return {"command": self.settings.command}
        if agent := self.settings.agent:
            # As a command, so that whatever shows a command, or hides its keys, does the same for an agent.
            return {"command": [agent] if isinstance(agent, str) else agent, "agent_version": self.settings.version}
        api_base = public_url(self.settings.api_base) if self.settings.api_base else None
        return {"id": self.settings.id, "api_base": api_base, "params": self.settings.params}

    @property
    def endpoint_from_environment(self) -> str | None:
        """LiteLLM takes an endpoint from the environment when none is configured, and that too changes the replies."""
        if self.kind != "litellm" or self.settings.api_base:
            return None
        provider, slash, _ = str(self.settings.id).partition("/")
        prefixes = [provider.upper().removesuffix("_CHAT")] if slash else ["OPENAI", "ANTHROPIC"]
        found = [os.environ.get(f"{prefix}_{suffix}") for prefix in prefixes for suffix in ("BASE_URL", "API_BASE")]
        return " ".join(public_url(url) for url in found if url) or None


def source_name(source: Json) -> str:
    """Its folder in the ledger. The parameters are left out, since they reach a request by more than one way."""
    return digest(source | {"params": None})[:16]


def is_model(name: str) -> bool:
    """Baselines and imports are evaluated as models are, but call nothing."""
    return not name.startswith((BASELINE_PREFIX, IMPORT_PREFIX))


def is_agent(config: Config, name: str) -> bool:
    return name in config.models and config.models[name].agent is not None


def find_model(config: Config, name: str) -> Model:
    """An entry of `[models]`, `local`, or else a LiteLLM id."""
    if not is_model(check_name("model", name)):
        raise RefusedInput(f"{name} is not a model that can be called.")
    settings = config.models.get(name) or ModelSettings(id=name)
    if settings.id == LOCAL:
        params = _DEFAULT_LOCAL_PARAMS | settings.params
        settings = settings.model_copy(update={"id": f"{LOCAL}/{DEFAULT_LOCAL_MODEL}", "params": params})
    elif Model(name, settings).kind == "local":
        settings = settings.model_copy(update={"params": _LOCAL_PARAMS | settings.params})
    return Model(name, settings)


def models_to_evaluate(config: Config) -> list[str]:
    return [name for name, settings in config.models.items() if settings.evaluate] or [LOCAL]


def unknown_model(config: Config, model: Model) -> RefusedInput:
    if model.name in config.models:
        return RefusedInput(
            f"models.{model.name}: LiteLLM knows no provider for the id {model.settings.id!r}. Write it as "
            "provider/model, such as openai/… for a server that speaks OpenAI's protocol."
        )
    return RefusedInput(
        f"The model {model.name!r} is neither in flawline.toml nor a LiteLLM id (provider/model)."
        f"{suggest(model.name, [*config.models, LOCAL, 'baselines'])}"
    )
