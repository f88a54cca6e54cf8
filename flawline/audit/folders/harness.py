"""What the task's own harness does, whichever backend stands in for it: where files go, and how a reward is read."""

import json
import math
import re
from collections.abc import Mapping

from flawline.audit.driving import environment_of
from flawline.audit.folders._setting import KEYSTROKES, compose_variables, typed_commands
from flawline.audit.folders.dockerfile import expand
from flawline.audit.records import Outcome, RunStatus, Trial
from flawline.audit.tasks import Task

ANSWER = "/flawline/answer.sh"
REWARDS = ("/logs/verifier/reward.json", "/logs/verifier/reward.txt")
KEPT_ANSWER_BYTES, KEPT_GRADER_BYTES = 1_000_000, 2_000_000
KEPT_ARTIFACT_BYTES = 8_000_000
ARTIFACTS = "/flawline/artifacts"
UNPACKING = f"base64 -d {ARTIFACTS} | tar -xzPif - --no-same-owner"
FORGETTING = f"rm -f {' '.join(REWARDS)}"
"""Harbor discards a reward that the agent left."""
_SHOWN_CHARS = 4000
_PYTEST_SUMMARY = re.compile(r"(?i)=\s*short test summary info\s*=+")
_PYTEST_RESULT = re.compile(r"(?m)^[ \t]*(PASSED|FAILED|ERROR|XPASS|XFAIL|SKIPPED):?[ \t]+(\S.*)")


def _under(task: Task, folder: str) -> dict[str, str]:
    return {f"/{name}": name for name in task.files if name.startswith(f"{folder}/")}


def solution_files(task: Task) -> dict[str, str]:
    """The task's files by their place in the environment."""
    return _under(task, "solution") | {"/solution/solve.sh": task.settings["solution"]}


def solution_contents(task: Task) -> dict[str, bytes]:
    """By their place in the environment. Terminal-Bench gives its script to bash, whatever its first line says."""
    if task.layout == "harbor":
        return {place: task.content(name) for place, name in solution_files(task).items()}
    if task.settings["solution"] == KEYSTROKES:
        typed = "".join(typed_commands(task)).encode(errors="replace")
        return {"/oracle/typed": typed, "/solution/solve.sh": b"#!/bin/bash\nexec bash </oracle/typed\n"}
    starting = b"#!/bin/bash\nexec bash /oracle/solution.sh\n"
    return {"/oracle/solution.sh": task.content(task.settings["solution"]), "/solution/solve.sh": starting}


def grader_files(task: Task) -> dict[str, str]:
    return _under(task, "tests") | {grader_script(task): task.settings["grader"]}


def grader_script(task: Task) -> str:
    return f"/tests/{task.settings['grader'].removeprefix('tests/')}"


def variables(task: Task, trial: Trial, *tables: str) -> dict[str, str]:
    stated = {
        name: expand(value, {}) for table in tables for name, value in task.settings.get(f"{table}_env", {}).items()
    }
    composed = {name: expand(value, {}) for name, value in compose_variables(task).items()}
    return composed | stated | environment_of(trial.condition)


def answer_variables(task: Task, trial: Trial) -> dict[str, str]:
    return variables(task, trial, "task", *(["solution"] if trial.sees_solution else []))


def outcome_of(task: Task, trial: Trial, answer_output: str, output: str, files: Mapping[str, str]) -> Outcome:
    """Of a trial that ended in time. The exit status of neither script counts."""
    if not trial.is_graded:
        _, marker, reported = answer_output.rpartition("@@values ")
        try:
            values = tuple(map(str, json.loads(reported))) if marker else ()
        except (ValueError, TypeError):
            values = ()
        return Outcome(status="observed", answer_output=answer_output, values=values)
    reward = _reward(files) if task.layout == "harbor" else _pytest_reward(output)
    if reward is None:
        return Outcome(
            status="error",
            answer_output=answer_output,
            output=f"{output[-_SHOWN_CHARS:]}\nThe grader left no finite reward.",
        )
    status: RunStatus = "passed" if reward >= 1 else "failed"
    return Outcome(status=status, reward=reward, answer_output=answer_output, output=output[-_SHOWN_CHARS:])


def _reward(files: Mapping[str, str]) -> float | None:
    """Of several named rewards, `reward` or else the least. Harbor takes only an object of finite numbers as JSON."""
    try:
        named = json.loads(files[REWARDS[0]]) if REWARDS[0] in files else {"reward": float(files[REWARDS[1]])}
        if not isinstance(named, dict) or not all(map(math.isfinite, named.values())):
            return None
        return float(named["reward"] if "reward" in named else min(named.values()))
    except (KeyError, ValueError, TypeError, OverflowError, RecursionError):
        return None


def _pytest_reward(output: str) -> float | None:
    """Terminal-Bench reads every line after the first summary, and keeps the last result under each test's name."""
    _, *summaries = _PYTEST_SUMMARY.split(output, maxsplit=1)
    results = {}
    for status, rest in _PYTEST_RESULT.findall("".join(summaries)):
        test = rest.rpartition(" - ")[0] if status == "FAILED" and " - " in rest else rest
        results[test.strip().split("::", 1)[-1]] = status
    return float(set(results.values()) <= {"PASSED", "XFAIL", "SKIPPED"}) if results else None
