"""Checks a project's set-up before money is spent on it."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from assets.evaluation.collection_settings import judges_of
from assets.nightly.plan import night_work
from flawline.errors import RefusedInput
from flawline.records import Json
from flawline.registry import benchmarks
from flawline.report.wording import dollars
from flawline.sandbox import NoSandbox
from resources.event_loop import wait_for
from resources.models.agent_backend import AgentBackend
from resources.models.budget import output_cap
from resources.models.catalog import Model, find_model, models_to_evaluate
from resources.models.client import Client, open_client
from resources.project import Project
from resources.sandbox import open_sandbox
from schemas.settings.config_file import CONFIG_NAME

_QUESTION = [{"role": "user", "content": "Reply with the one word: ready"}]
_MOST_WAIT_S = 60
_TINY_CAP = 16
_LEAST_FREE_BYTES = 2**30

State = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    state: State
    message: str


def examine(project: Project, models: Sequence[str]) -> Iterator[Diagnosis]:
    """With no model named, all those of the settings, judges too. Each gets one tiny call, which is not stored."""
    try:
        configured = _configured_models(project)
    except RefusedInput as error:
        yield Diagnosis("settings", "failed", str(error))
    else:
        has_file = (project.folder / CONFIG_NAME).exists()
        yield Diagnosis("settings", "ok", f"{CONFIG_NAME} is valid." if has_file else f"There is no {CONFIG_NAME}.")
        for name in models or configured:
            yield from _examine_model(project, name)
    yield _sandbox(project)
    yield _disk(project)


def _configured_models(project: Project) -> list[str]:
    names = [*project.config.models, *models_to_evaluate(project.config)]
    for benchmark in benchmarks().values():
        project.variants(benchmark)
        names += judges_of(project.panel(benchmark))
    if project.config.nightly:
        names += [partition.model for partition in night_work(project, "any")]
    return list(dict.fromkeys(names))


def _examine_model(project: Project, name: str) -> Iterator[Diagnosis]:
    try:
        client = open_client(_impatient(find_model(project.config, name)), project, None)
        client.backend.check()
        if isinstance(client.backend, AgentBackend):
            client.backend.check_import()
    except RefusedInput as error:
        advice = " Set it in the environment, or in the project's .env." if "is not set" in str(error) else ""
        yield Diagnosis(name, "failed", f"{error}{advice}")
        return
    if client.model.kind == "agent":
        rights = "It is your own program, and will run with your rights, outside the sandbox and any budget."
        yield Diagnosis(name, "ok", f"The agent is there, and was not run. {rights}")
        return
    yield _call(client)
    yield _price(client)


def _impatient(model: Model) -> Model:
    timeout_s = min(model.settings.timeout_s, _MOST_WAIT_S)
    return Model(model.name, model.settings.model_copy(update={"timeout_s": timeout_s}))


def _call(client: Client) -> Diagnosis:
    """With the model's own parameters, since a provider may refuse any of them."""
    name, settings = client.model.name, client.model.settings
    needs_cap = client.model.kind != "command" and not ({"thinking", "reasoning_effort"} & settings.params.keys())
    params: Json = {"max_tokens": _TINY_CAP} if needs_cap and output_cap(settings.params) is None else {}
    completion = wait_for(client.try_once(_QUESTION, params))
    if completion.status in ("ok", "truncated"):
        cost = "" if completion.cost_usd is None else f", for {dollars(completion.cost_usd)}"
        return Diagnosis(name, "ok", f"It answered in {completion.latency_s:.1f} s{cost}.")
    return Diagnosis(name, "failed", f"{completion.error} {_advice(client.model, str(completion.error))}".strip())


def _advice(model: Model, error: str) -> str:
    if model.kind != "litellm":
        return ""
    if "(401)" in error or "(403)" in error or "API key" in error:
        return f"Check the key in {model.settings.api_key_env or 'the environment'}, and what it may use."
    if "(404)" in error:
        return "Check the model's id, and its api_base if it has one."
    if "(429)" in error and "credit" not in error:
        return "The key works, but is at a rate limit. A run waits for a minute's limit by itself."
    if "connect" in error.lower() or "No reply came" in error:
        return "Check the network, and that the server at api_base is running."
    return ""


def _price(client: Client) -> Diagnosis:
    name, params = client.model.name, client.model.settings.params
    price = client.backend.price(_QUESTION, params)
    if price is None:
        remedy = "" if client.model.kind == "command" else " Set usd_per_million_tokens."
        return Diagnosis(name, "warning", f"Its price is unknown, so it has no cost and can have no budget.{remedy}")
    rates = f"A million tokens cost ${price.input:g} in and ${price.output:g} out."
    if price.output and client.backend.output_cap(params) is None:
        return Diagnosis(name, "warning", f"{rates} A budget also needs a cap: set max_tokens in its params.")
    return Diagnosis(name, "ok", rates)


def _sandbox(project: Project) -> Diagnosis:
    try:
        name = open_sandbox(project).name
    except (NoSandbox, RefusedInput) as error:
        return Diagnosis("sandbox", "warning", f"analysis and audit cannot run. {error}")
    if name == "unsandboxed":
        return Diagnosis("sandbox", "warning", "Code from models will run with no sandbox, as [sandbox] asks.")
    return Diagnosis("sandbox", "ok", f"Code from models runs under {name}.")


def _disk(project: Project) -> Diagnosis:
    folder = next(each for each in (project.data, *project.data.parents) if each.exists())
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"test")
    except OSError as error:
        advice = "Mend that, or set FLAWLINE_HOME to another folder."
        return Diagnosis("disk", "failed", f"Nothing can be written to {folder} ({error.strerror}). {advice}")
    free = shutil.disk_usage(folder).free
    room = f"{free / 2**30:.1f} GB are free for {project.data}."
    if free < _LEAST_FREE_BYTES:
        return Diagnosis("disk", "warning", f"Only {room} Make room before a large run.")
    return Diagnosis("disk", "ok", room)
