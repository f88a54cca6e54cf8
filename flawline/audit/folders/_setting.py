"""What a task's own files say about how its harness runs it, beyond the settings that are frozen with it.

It is read from the files each time: to add it to the settings would change the task's hash, and void decisions.
"""

import posixpath
import re
import tomllib
from dataclasses import dataclass, replace
from shlex import quote

import yaml

from flawline.audit.tasks import Task
from flawline.records import Json

KEYSTROKES = "solution.yaml"
_ARTIFACTS = "/logs/artifacts"
_KEY_NAME = re.compile(r"(?:[CMS]-\S+|Escape|Enter|Tab|Space|BSpace|Up|Down|Left|Right|F\d+)")
_FULL_SCREEN = re.compile(r"\s*(?:sudo )?(?:vim?|nano|emacs|less|tmux|screen|top|htop)\b")


@dataclass(frozen=True)
class Verifier:
    """An environment for the grader alone. `packing` prints what is carried over to it, as a tar in base64."""

    environment: Task
    has_tests: bool
    packing: str


def compose_service(task: Task) -> Json:
    """The one service of a Terminal-Bench task. Raises `ValueError` or `yaml.YAMLError`."""
    services = (yaml.safe_load(task.text("docker-compose.yaml")) or {}).get("services") or {}
    service = next(iter(services.values()), None) or {}
    if not isinstance(service, dict):
        raise ValueError("a service must be a mapping")
    return service


def compose_variables(task: Task) -> dict[str, str]:
    """But for those that the harness fills."""
    stated = compose_service(task).get("environment") or {} if task.layout == "terminal-bench" else {}
    pairs = stated.items() if isinstance(stated, dict) else (str(each).partition("=")[::2] for each in stated)
    return {str(name): str(value) for name, value in pairs if value and "T_BENCH_" not in str(value)}


def stated_workdir(task: Task) -> str:
    """Empty where the image decides."""
    composed = compose_service(task).get("working_dir") if task.layout == "terminal-bench" else None
    return str(task.settings.get("workdir") or composed or "")


def typed_commands(task: Task) -> list[str]:
    """Those of `solution.yaml`. Raises `ValueError` or `yaml.YAMLError` if it is not a list of commands."""
    entries = yaml.safe_load(task.text(KEYSTROKES))
    if not isinstance(entries, list) or not all(isinstance(each, dict) and "command" in each for each in entries):
        raise ValueError("it must be a list of entries, each with a command")
    return [str(each["command"]) + "\n" * bool(each.get("append_enter", True)) for each in entries]


def needs_terminal(commands: list[str]) -> str | None:
    """The first that a shell cannot take from a pipe."""
    return next(
        (each.strip() for each in commands if _KEY_NAME.fullmatch(each.strip()) or _FULL_SCREEN.match(each)), None
    )


def departures(task: Task) -> list[str]:
    """What no backend does as the task's harness would, so that a reference that fails proves nothing."""
    if task.layout == "harbor":
        config = tomllib.loads(task.text("task.toml"))
        users = [name for name in ("agent", "verifier") if config.get(name, {}).get("user") not in (None, "root", 0)]
        return [f"the {name} ran as the image's user" for name in users]
    if task.layout != "terminal-bench":
        return []
    service, found = compose_service(task), []
    if task.settings["solution"] == KEYSTROKES:
        found.append("solution.yaml was piped to a shell, with no terminal")
    if "sleep infinity" not in str(service.get("command", "sleep infinity")) or "entrypoint" in service:
        found.append("the Compose file's command was not run")
    has_own_volumes = any("T_BENCH_" not in str(volume) for volume in service.get("volumes") or [])
    unused = [name for name in ("tmpfs", "cap_add", "privileged", "user") if name in service]
    return [*found, *(f"the Compose file's {name} had no effect" for name in unused + ["volumes"] * has_own_volumes)]


def separate_verifier(task: Task) -> Verifier | None:
    """As Harbor chooses it: the verifier's image, else `tests/Dockerfile`, else the agent's environment afresh."""
    config = tomllib.loads(task.text("task.toml")) if task.layout == "harbor" else {}
    table = config.get("verifier", {})
    if table.get("environment_mode", "separate" if "environment" in table else "shared") != "separate":
        return None
    own = table.get("environment", config.get("environment", {}))
    image = table.get("environment", {}).get("docker_image")
    settings = {
        "workdir": str(own.get("workdir") or ""),
        "task_env": {name: str(value) for name, value in own.get("env", {}).items()},
    }
    has_tests = bool(image) or "tests/Dockerfile" in task.files
    if has_tests:
        settings |= {"context": "no context/" if image else "tests/", "image": str(image or "")}
    artifacts = [{"source": each} if isinstance(each, str) else each for each in config.get("artifacts", [])]
    collecting = "".join(f"bash -c {quote(each['command'])} >/dev/null 2>&1\n" for each in table.get("collect", []))
    packing = collecting + "".join(map(_packing, [{"source": _ARTIFACTS}, *artifacts]))
    return Verifier(replace(task, settings=task.settings | settings), has_tests, f"{{\n{packing}}} | base64\n")


def _packing(artifact: Json) -> str:
    source = quote(posixpath.normpath(artifact["source"]))
    excluded = "".join(f" --exclude={quote(pattern)}" for pattern in artifact.get("exclude", []))
    return f'[ -e {source} ] && tar -cPf -{excluded} -- "$(realpath -s -- {source})" | gzip\n'
