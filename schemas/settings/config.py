"""The shape of `flawline.toml`."""

import datetime
import re
from typing import Annotated, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from flawline.errors import suggest
from schemas.settings.contrasts import ContrastSettings
from schemas.settings.nightly import NightlySettings
from schemas.settings.sandbox import SandboxSettings
from schemas.settings.section import Dollars, Names, Section
from schemas.stored.ledger import Billing

CACHE_WRITE_SURCHARGE = 0.25
_USUAL_BILLING = Billing()
_SET_BY_FLAWLINE = {
    "model": "set id",
    "messages": "define a variant",
    "api_base": "set api_base beside params",
    "base_url": "set api_base beside params",
    "timeout": "set timeout_s beside params",
    "n": "use --repeats",
    "stream": "set stream beside params",
    **dict.fromkeys(("num_retries", "max_retries"), "Flawline does the retrying"),
    **dict.fromkeys(("fallbacks", "mock_response"), "the replies would not be this model's"),
}
_NOT_FOR_AN_AGENT = ("params", "api_base", "usd_per_million_tokens")
_SECRET_NAME = re.compile(r"api_key|secret|password|credentials|(?:session|ad|access|auth)_token$")


class WithParams(Section, frozen=True, allow_inf_nan=False):
    params: dict[str, JsonValue] = {}

    @field_validator("params")
    @classmethod
    def _refuse_reserved(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in params:
            if _SECRET_NAME.search(name):
                raise ValueError(f"{name!r} would be stored with every call. Put it in the environment (api_key_env)")
            if name in _SET_BY_FLAWLINE and params[name] != {"n": 1, "stream": False}.get(name):
                raise ValueError(f"{name!r} cannot be set here: {_SET_BY_FLAWLINE[name]}")
        return params


class Price(Section, frozen=True):
    """In dollars per million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None

    def of(self, input_tokens: int, output_tokens: int, billing: Billing = _USUAL_BILLING) -> float:
        """`resources.storage.costs` has the same sum in SQL, for prices that are corrected later."""
        cached_rate = self.input * billing.cached_share if self.cached_input is None else self.cached_input
        uncached = input_tokens - billing.cached_tokens + CACHE_WRITE_SURCHARGE * billing.written_tokens
        amount = self.input * uncached + cached_rate * billing.cached_tokens + self.output * output_tokens
        return billing.share * amount / 1e6


class ModelSettings(WithParams, frozen=True):
    id: Annotated[str, Field(min_length=1)] | None = None
    command: Annotated[list[str], Field(min_length=1)] | None = None
    agent: list[str] | str | None = None
    """A program with its arguments, or a Python function as `module:function`."""
    version: str | None = None
    api_base: str | None = None
    api_key_env: str | None = None
    concurrency: Annotated[int, Field(ge=1, le=500)] | None = None
    timeout_s: Annotated[float, Field(gt=0)] = 1800
    stream: bool = False
    usd_per_million_tokens: Price | None = None
    limit: str | None = None
    evaluate: bool = True
    context_tokens: Annotated[int, Field(gt=0)] | None = None
    takes_pdf: bool | None = None
    takes_tools: bool | None = None

    @field_validator("agent", mode="before")
    @classmethod
    def _is_a_program_or_function(cls, agent: object) -> object:
        is_function = isinstance(agent, str) and re.fullmatch(r"(?:[\w.]+|.+\.py):[^\W\d]\w*", agent)
        is_words = isinstance(agent, list) and all(isinstance(word, str) and "\0" not in word for word in agent)
        if not (agent is None or is_function or (is_words and isinstance(agent, list) and any(agent[:1]))):
            raise ValueError('write a program as ["my-agent", "--flag"], and a function as "my_module:run"')
        return agent

    @field_validator("version", mode="before")
    @classmethod
    def _is_text(cls, version: object) -> object:
        if isinstance(version, float):
            raise ValueError("put it in quotation marks, since 1.1 and 1.10 are one number")
        return str(version) if isinstance(version, int | datetime.date) else version

    @model_validator(mode="after")
    def _fits_an_agent(self) -> Self:
        if self.agent is None and self.version is not None:
            raise ValueError("version is for an agent")
        if self.agent is not None and not self.version:
            raise ValueError('an agent needs a version, such as "1". Change it whenever the agent changes')
        for name in _NOT_FOR_AN_AGENT if self.agent is not None else ():
            if getattr(self, name):
                raise ValueError(f"an agent takes no {name}: Flawline does not see the calls that it makes")
        return self

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(source is not None for source in (self.id, self.command, self.agent)) != 1:
            raise ValueError("a model needs either id or command, or else agent")
        if self.command and (self.params or self.api_base):
            raise ValueError("a command takes no params or api_base: give them as its arguments")
        if self.stream and (self.id or "local").partition("/")[0] == "local":
            raise ValueError("stream is for a model behind a server")
        if self.api_base is not None and not re.match(r"https?://[^/\s]", self.api_base):
            raise ValueError("api_base must start with http:// or https://")
        # The value is not repeated, because it may well be the key itself.
        if self.api_key_env is not None and not re.fullmatch(r"[A-Za-z_]\w*", self.api_key_env):
            raise ValueError("api_key_env must be the name of an environment variable, not the key")
        return self


class VariantSettings(WithParams, frozen=True, extra="allow"):
    """Any other entry is a setting of the base variant."""

    benchmark: str
    base: str | None = None
    prompt: str | None = None
    prompt_file: str | None = None
    system: str | None = None
    system_file: str | None = None
    settings: dict[str, JsonValue] = {}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        for text in ("prompt", "system"):
            if getattr(self, text) is not None and getattr(self, f"{text}_file") is not None:
                raise ValueError(f"give {text} or {text}_file, not both")
        return self


class LimitSettings(Section, frozen=True):
    """What one key allows. Models share it by naming it as their `limit`."""

    requests_per_minute: Annotated[float, Field(gt=0)] | None = None
    tokens_per_minute: Annotated[float, Field(gt=0)] | None = None
    concurrency: Annotated[int, Field(ge=1, le=500)] | None = None


class Config(Section, frozen=True):
    models: dict[str, ModelSettings] = {}
    limits: dict[str, LimitSettings] = {}
    variants: dict[str, VariantSettings] = {}
    judges: dict[str, Names] = {}
    contrasts: dict[str, ContrastSettings] = {}
    sandbox: SandboxSettings = SandboxSettings()
    nightly: NightlySettings | None = None

    @model_validator(mode="after")
    def _judges_are_no_agents(self) -> Self:
        for setting, names in self.judges.items():
            if agents := [name for name in names if name in self.models and self.models[name].agent]:
                raise ValueError(f"judges.{setting}: {agents[0]} is an agent, and cannot judge")
        return self

    @model_validator(mode="after")
    def _limits_exist(self) -> Self:
        for name, model in self.models.items():
            if model.limit is not None and model.limit not in self.limits:
                raise ValueError(
                    f"models.{name}: there is no [limits.{model.limit}].{suggest(model.limit, self.limits)}"
                )
        return self
