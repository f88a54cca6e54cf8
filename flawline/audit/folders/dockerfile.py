"""Simple Dockerfiles, as steps that a sandbox can take without a container engine."""

import fnmatch
import io
import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from dockerfile_parse import DockerfileParser  # type: ignore[import-untyped]

from flawline.audit.bench import CannotAudit
from flawline.audit.folders._setting import stated_workdir
from flawline.audit.tasks import Task

_PLAIN_BASE = re.compile(r"(?:.*/)?(?:python|debian|ubuntu)(?:[-:@].*)?")
_WITHOUT_EFFECT = ("LABEL", "EXPOSE", "CMD", "MAINTAINER", "VOLUME", "HEALTHCHECK", "STOPSIGNAL")
_VARIABLE = re.compile(r"\$(?:\{(\w+)(?::-([^}]*))?\}|(\w+))")


@dataclass(frozen=True)
class BuildStep:
    """`copies` maps a path in the environment to the task's file, or to None for an empty folder.

    With `may_be_folder`, the one path may turn out to be a folder that an earlier command made, and takes the file.
    """

    workdir: str
    environment: dict[str, str]
    command: list[str] = field(default_factory=list)
    copies: dict[str, str | None] = field(default_factory=dict)
    may_be_folder: bool = False


@dataclass
class Build:
    base: str = ""
    workdir: str = "/"
    environment: dict[str, str] = field(default_factory=dict)
    steps: list[BuildStep] = field(default_factory=list)


def dockerfile_of(task: Task) -> str:
    return str(task.settings.get("dockerfile") or f"{task.settings['context']}Dockerfile")


def instructions(text: str) -> Iterator[tuple[str, str]]:
    for entry in DockerfileParser(fileobj=io.BytesIO(text.encode()), env_replace=False).structure:
        if entry["instruction"] != "COMMENT":
            yield entry["instruction"], entry["value"].strip()


def expand(text: str, variables: dict[str, str]) -> str:
    """From `variables` alone, never from the host. `$PATH` is left for the sandbox."""
    known = {"PATH": "$PATH"} | variables
    return _VARIABLE.sub(lambda found: known.get(found[1] or found[3]) or found[2] or "", text)


def _workdir_of_base(image: str) -> str:
    return "/app" if "t-bench/" in image else "/"


def workdir_of(task: Task) -> str:
    workdir = "/app"
    for verb, rest in instructions(task.text(dockerfile_of(task))):
        workdir = _workdir_of_base(rest) if verb == "FROM" else workdir
        workdir = posixpath.join(workdir, rest.strip("\"'")) if verb == "WORKDIR" else workdir
    return posixpath.normpath(stated_workdir(task) or workdir)


def plan_build(task: Task) -> Build:
    """Raises `CannotAudit` for what takes an engine."""
    build = Build()
    text = task.text(dockerfile_of(task)) or f"FROM {task.settings.get('image')}"
    for verb, rest in instructions(text):
        try:
            _follow(task, build, verb, rest)
        except ValueError as error:
            raise CannotAudit(
                f"It takes Docker or Podman: `{verb} {rest[:80]}` cannot be emulated ({error})."
            ) from error
    if not build.base:
        raise CannotAudit("Its Dockerfile names no base image.")
    build.workdir = stated_workdir(task) or build.workdir
    return build


def _follow(task: Task, build: Build, verb: str, rest: str) -> None:
    if re.search(r"<<-?\s*['\"]?[A-Z]", rest):
        raise ValueError("it has a here-document")
    words = [] if verb == "RUN" or verb in _WITHOUT_EFFECT else _words(expand(rest, build.environment))
    operands = [word for word in words if not word.startswith("--")]
    if verb == "FROM":
        if build.base or not operands or not _PLAIN_BASE.fullmatch(operands[0]):
            raise ValueError("only one stage, on a Python, Debian or Ubuntu base, can be")
        build.base, build.workdir = operands[0], _workdir_of_base(operands[0])
        build.steps.append(BuildStep(build.workdir, {}))
    elif verb == "WORKDIR":
        build.workdir = posixpath.normpath(posixpath.join(build.workdir, " ".join(words)))
        build.steps.append(BuildStep(build.workdir, {}))
    elif verb in ("ENV", "ARG"):
        pairs = words if words and "=" in words[0] else [f"{' '.join(words[:1])}={' '.join(words[1:])}"]
        build.environment = build.environment | dict(pair.split("=", 1) for pair in pairs)
    elif verb == "RUN":
        command = _words(rest) if rest.startswith('["') else ["/bin/sh", "-c", rest]
        build.steps.append(BuildStep(build.workdir, build.environment, command))
    elif verb == "COPY" and any(re.match(r"--from=\S*astral-sh/uv", word) for word in words):
        return
    elif verb in ("COPY", "ADD") and len(operands) > 1 and not any(word.startswith("--from") for word in words):
        if verb == "ADD" and re.search(r"://|\.(?:tar|tgz|gz|xz|bz2)\b", rest):
            raise ValueError("it downloads or unpacks")
        copies = _copies(task, build, operands[:-1], operands[-1])
        is_one_file = list(copies) == [posixpath.normpath(posixpath.join(build.workdir, operands[-1]))]
        build.steps.append(BuildStep(build.workdir, {}, copies=copies, may_be_folder=is_one_file))
        for mode in (word.removeprefix("--chmod=") for word in words if word.startswith("--chmod=")):
            build.steps.append(BuildStep(build.workdir, {}, ["chmod", mode, *copies]))
    elif verb == "COPY" and any(word.startswith("--from") for word in words):
        raise ValueError("it copies from another image")
    elif verb not in _WITHOUT_EFFECT and (verb, rest) != ("USER", "root"):
        raise ValueError("it is not one of the simple instructions")


def _words(text: str) -> list[str]:
    return [str(word) for word in json.loads(text)] if text.startswith("[") else shlex.split(text)


def _copies(task: Task, build: Build, sources: list[str], target: str) -> dict[str, str | None]:
    context = task.settings["context"]
    present: dict[str, str | None] = {name: name for name in task.files} | dict.fromkeys(task.settings["empty_folders"])
    present = {name.removeprefix(context): file for name, file in present.items() if name.startswith(context)}
    rules = [line.strip() for line in task.text(f"{context}.dockerignore").split("\n") if re.match(r"\s*[^#\s]", line)]
    present = {name: file for name, file in present.items() if not _is_ignored(name, rules)}
    place = posixpath.normpath(posixpath.join(build.workdir, target))
    folders = {step.workdir for step in build.steps} | {"/", "/tmp", "/root", "/opt"}
    folders |= {posixpath.dirname(path) for step in build.steps for path in step.copies}
    is_into = target.endswith(("/", ".")) or place in folders or len(sources) > 1
    copies: dict[str, str | None] = {}
    for source in sources:
        found = {name: rest for name in present if (rest := _below(source, name)) is not None}
        if not found:
            raise ValueError(f"{source} is not among the task's files")
        for name, rest in found.items():
            inner = rest or (posixpath.basename(name) if is_into and present[name] else "")
            copies[posixpath.normpath(posixpath.join(place, inner))] = present[name]
    return copies


def _below(pattern: str, name: str) -> str | None:
    """The rest of `name` under the file or folder that matches, if one does."""
    wanted, parts = [part for part in pattern.split("/") if part not in ("", ".")], name.split("/")
    matches = len(parts) >= len(wanted) and all(map(fnmatch.fnmatchcase, parts, wanted))
    return "/".join(parts[len(wanted) :]) if matches else None


def _is_ignored(name: str, rules: list[str]) -> bool:
    is_ignored, parts = False, name.split("/")
    for rule in rules:
        pattern = rule.removeprefix("!")
        tails = ["/".join(parts[start:]) for start in range(len(parts) if pattern.startswith("**/") else 1)]
        if any(_below(pattern.removeprefix("**/"), tail) is not None for tail in tails):
            is_ignored = not rule.startswith("!")
    return is_ignored
