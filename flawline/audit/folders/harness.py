"""What the task's own harness does, whichever backend stands in for it: where files go, and how a reward is read."""

import json
import math
import re
from collections.abc import Mapping

from flawline.audit.driving import environment_of
from flawline.audit.folders.dockerfile import expand
from flawline.audit.records import Outcome, RunStatus, Trial
from flawline.audit.tasks import Task

ANSWER = "/flawline/answer.sh"
REWARDS = ("/logs/verifier/reward.json", "/logs/verifier/reward.txt")
KEPT_ANSWER_BYTES, KEPT_GRADER_BYTES = 1_000_000, 200_000
_SHOWN_CHARS = 4000
_PYTEST_RESULT = re.compile(r"(?m)^(PASSED|FAILED|ERROR|XPASS|XFAIL)\b")


def _under(task: Task, folder: str) -> dict[str, str]:
    return {f"/{name}": name for name in task.files if name.startswith(f"{folder}/")}


def solution_files(task: Task) -> dict[str, str]:
    """The task's files by their place in the environment."""
    return _under(task, "solution") | {"/solution/solve.sh": task.settings["solution"]}


def grader_files(task: Task) -> dict[str, str]:
    return _under(task, "tests") | {grader_script(task): task.settings["grader"]}


def grader_script(task: Task) -> str:
    return f"/tests/{task.settings['grader'].removeprefix('tests/')}"


def variables(task: Task, trial: Trial, *tables: str) -> dict[str, str]:
    stated = {
        name: expand(value, {}) for table in tables for name, value in task.settings.get(f"{table}_env", {}).items()
    }
    return stated | environment_of(trial.condition)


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
    """Of several named rewards, `reward` or else the least."""
    try:
        written = json.loads(files[REWARDS[0]]) if REWARDS[0] in files else files[REWARDS[1]]
        if isinstance(written, dict):
            rewards = [float(written["reward"])] if "reward" in written else [float(each) for each in written.values()]
        else:
            rewards = [float(written)]
        return min(rewards) if all(map(math.isfinite, rewards)) else None
    except (KeyError, ValueError, TypeError, OverflowError, RecursionError):
        return None


def _pytest_reward(output: str) -> float | None:
    results = set(_PYTEST_RESULT.findall(output.rpartition("short test summary info")[2]))
    return float(results <= {"PASSED", "XFAIL"}) if results else None
