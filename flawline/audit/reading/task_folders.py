"""Harbor's and Terminal-Bench's task folders. A task that cannot be read says so itself, and stops no other."""

import math
import os
import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import yaml

from flawline.audit.folders._setting import (
    KEYSTROKES,
    compose_service,
    needs_terminal,
    separate_verifier,
    typed_commands,
)
from flawline.audit.folders.dockerfile import dockerfile_of
from flawline.audit.tasks import Task, printable
from flawline.records import Json

MAX_TASK_BYTES = 64 * 2**20
MAX_TASK_FILES = 10_000
MAX_SUITE_DEPTH = 4
_DEFAULT_TIMEOUT_S = 600.0
_HARBOR_SIGNS = ("task.toml", "instruction.md", "solution/solve.sh", "tests/test.sh", "environment/Dockerfile")
_TERMINAL_BENCH_SIGNS = ("task.yaml", "run-tests.sh", "solution.sh")
_LITTER = (".DS_Store", "Thumbs.db", "__pycache__", "__MACOSX", ".pytest_cache")


class _Unreadable(Exception):
    pass


def task_folders(folder: Path, depth: int = 0) -> Iterator[Path]:
    if _has_any(folder, _HARBOR_SIGNS + _TERMINAL_BENCH_SIGNS):
        yield folder
    elif depth < MAX_SUITE_DEPTH:
        for inner in sorted(folder.iterdir()):
            if inner.is_dir() and not inner.name.startswith(".") and inner.name not in _LITTER:
                yield from task_folders(inner, depth + 1)


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any((folder / name).exists() for name in names)


def read_task_folder(folder: Path, task_id: str) -> Task:
    is_old = _has_any(folder, _TERMINAL_BENCH_SIGNS) and not _has_any(folder, _HARBOR_SIGNS[:2])
    task = Task(printable(task_id), "terminal-bench" if is_old else "harbor")
    try:
        task = _with_files(task, folder.resolve())
    except (_Unreadable, OSError) as error:
        return replace(task, obstacle=printable(f"Its files cannot be read: {error}."))
    return _terminal_bench(task) if is_old else _harbor(task)


def _with_files(task: Task, folder: Path) -> Task:
    files: dict[str, str] = {}
    executables, empty, size = [], [], 0
    for parent, inner, names in os.walk(folder):
        inner[:] = sorted(name for name in inner if name not in _LITTER and Path(parent, name) != folder / ".git")
        if not inner and not names:
            empty.append(Path(parent).relative_to(folder).as_posix())
        for path in (Path(parent, name) for name in sorted([*names, *inner]) if name not in _LITTER):
            name = path.relative_to(folder).as_posix()
            if path.is_dir() and not path.is_symlink():
                continue
            if not (path.is_file() and path.resolve().is_relative_to(folder)):
                raise _Unreadable(f"{name} is neither a plain file nor a link to one within the task")
            size += path.stat().st_size
            if size > MAX_TASK_BYTES or len(files) >= MAX_TASK_FILES:
                raise _Unreadable(f"they are over the limit of {MAX_TASK_BYTES // 2**20} MB or {MAX_TASK_FILES} files")
            files[name] = path.read_bytes().decode(errors="surrogateescape")
            executables += [name] if path.stat().st_mode & 0o100 else []
    return replace(task, files=files, settings={"executables": executables, "empty_folders": empty})


def _absent(task: Task, *names: str) -> list[str]:
    return [f"{name} is missing or empty." for name in names if not task.text(name).strip()]


def _seconds(value: object, name: str) -> float:
    if value is None:
        return _DEFAULT_TIMEOUT_S
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError(f"{name} must be a positive number of seconds")
    return float(value)


def _table(parent: Json, name: str) -> Json:
    if not isinstance(table := parent.get(name, {}), dict):
        raise ValueError(f"{name} must be a table")
    return table


def _check_verifier(toml: Json, verifier: Json) -> None:
    if verifier.get("environment_mode", "shared") not in ("shared", "separate"):
        raise ValueError('verifier.environment_mode must be "shared" or "separate"')
    if verifier.get("environment_mode") == "shared" and "environment" in verifier:
        raise ValueError("a shared verifier cannot have an environment of its own")
    _table(_table(verifier, "environment"), "env")
    for name, entries, field in (
        ("artifacts", toml.get("artifacts", []), "source"),
        ("verifier.collect", verifier.get("collect", []), "command"),
    ):
        if not isinstance(entries, list):
            raise ValueError(f"{name} must be a list")
        for entry in entries:
            table = {field: entry} if isinstance(entry, str) and name == "artifacts" else entry
            if not isinstance(table, dict) or not isinstance(table.get(field), str):
                raise ValueError(f"each of {name} must have a {field}")
            excluded = table.get("exclude", [])
            if not isinstance(excluded, list) or not all(isinstance(each, str) for each in excluded):
                raise ValueError("exclude must be a list of patterns")


def _harbor(task: Task) -> Task:
    parts = {"instruction": "instruction.md", "solution": "solution/solve.sh", "grader": "tests/test.sh"}
    missing = _absent(task, *parts.values()) + ([] if "task.toml" in task.files else ["task.toml is missing."])
    try:
        toml = tomllib.loads(task.text("task.toml"))
        agent, verifier, environment = (_table(toml, name) for name in ("agent", "verifier", "environment"))
        settings = {
            "agent_timeout_s": _seconds(agent.get("timeout_sec"), "agent.timeout_sec"),
            "grader_timeout_s": _seconds(verifier.get("timeout_sec"), "verifier.timeout_sec"),
            "image": str(environment.get("docker_image") or ""),
            "workdir": str(environment.get("workdir") or ""),
            "is_online": environment.get("allow_internet") is not False
            and environment.get("network_mode") != "no-network",
            **{
                f"{name}_env": {key: str(value) for key, value in _table(table, "env").items()}
                for name, table in (("task", environment), ("grader", verifier), ("solution", _table(toml, "solution")))
            },
        }
        _check_verifier(toml, verifier)
    except (ValueError, RecursionError) as error:
        return replace(task, missing=[*missing, f"task.toml cannot be read: {error}."])
    if toml.get("steps"):
        return replace(task, obstacle="It has several steps, and only tasks of one step are audited.")
    obstacle = None
    composed = ("environment/docker-compose.", *["tests/docker-compose."] * bool(separate_verifier(task)))
    if any(name.startswith(composed) for name in task.files):
        obstacle = "It has a Compose file, and only tasks of one container are audited."
    elif not settings["image"]:
        missing += _absent(task, "environment/Dockerfile")
    settings |= parts | {"context": "environment/"}
    return replace(task, settings=task.settings | settings, missing=missing, obstacle=obstacle)


def _build_settings(service: Json) -> Json:
    """A key is set only where the Compose file departs from the usual, so that other tasks keep their hashes."""
    build = service.get("build") or {}
    build = {"context": build} if isinstance(build, str) else build
    if not isinstance(build, dict) or not isinstance(service.get("environment") or [], dict | list):
        raise ValueError("a service's build and environment must be mappings")
    if not isinstance(service.get("volumes") or [], list):
        raise ValueError("a service's volumes must be a list")
    folder = posixpath.normpath(str(build.get("context") or "."))
    dockerfile = posixpath.normpath(posixpath.join(folder, str(build.get("dockerfile") or "Dockerfile")))
    if folder.startswith(("/", "..")) or dockerfile.startswith(("/", "..")):
        raise ValueError("it builds from outside the task's folder")
    settings = {"context": "" if folder == "." else f"{folder}/"}
    if dockerfile != f"{settings['context']}Dockerfile":
        settings["dockerfile"] = dockerfile
    return settings


def _terminal_bench(task: Task) -> Task:
    is_typed = "solution.sh" not in task.files and KEYSTROKES in task.files
    parts = {
        "instruction": "task.yaml",
        "solution": KEYSTROKES if is_typed else "solution.sh",
        "grader": "run-tests.sh",
    }
    missing = _absent(task, "task.yaml", "run-tests.sh", parts["solution"])
    # The script may hold the tests itself.
    if re.search(r"TEST_DIR|(?<![\w.])/tests\b", task.text("run-tests.sh")) and not any(
        name.startswith("tests/") for name in task.files
    ):
        missing.append("The folder tests is missing or empty.")
    try:
        described, compose = (yaml.safe_load(task.text(name)) or {} for name in ("task.yaml", "docker-compose.yaml"))
        if not isinstance(described, dict) or not isinstance(compose, dict):
            raise ValueError("it must hold a mapping")
        if not isinstance(described.get("instruction"), str):
            raise ValueError("it has no instruction")
        settings = {
            "statement": printable(described["instruction"]),
            "agent_timeout_s": _seconds(described.get("max_agent_timeout_sec"), "max_agent_timeout_sec"),
            "grader_timeout_s": _seconds(described.get("max_test_timeout_sec"), "max_test_timeout_sec"),
            "task_env": {"TEST_DIR": "/tests"},
            "is_online": True,
        }
        services = len(_table(compose, "services"))
        settings |= _build_settings(compose_service(task)) if services <= 1 else {"context": ""}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        return replace(task, missing=[*missing, f"task.yaml or its Compose file cannot be read: {_in_a_line(error)}."])
    try:
        keystroke = needs_terminal(typed_commands(task)) if is_typed else None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        return replace(task, missing=[*missing, f"{KEYSTROKES} cannot be read: {_in_a_line(error)}."])
    task = replace(task, settings=task.settings | settings | parts)
    if services > 1:
        return replace(
            task, missing=missing, obstacle="It has several services, and only tasks of one container are audited."
        )
    obstacle = None
    if keystroke:
        obstacle = printable(f"Its {KEYSTROKES} types `{keystroke[:60]}`, which takes a terminal. Add a solution.sh.")
    elif described.get("parser_name", "pytest") != "pytest":
        obstacle = "Its grade is not read from pytest's output."
    return replace(task, missing=missing + _absent(task, dockerfile_of(task)), obstacle=obstacle)


def _in_a_line(error: Exception) -> str:
    return " ".join(str(error).split())
