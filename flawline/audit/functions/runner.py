"""Runs a batch of answers to one function task in one start of the sandbox."""

import json
from collections.abc import Sequence
from contextlib import suppress

from flawline.audit.driving import driver, environment_of
from flawline.audit.reading.function_files import PROMPT, TESTS
from flawline.audit.records import Outcome, Trial
from flawline.audit.tasks import Task, printable
from flawline.digests import digest_bytes
from flawline.records import Json
from flawline.sandbox import Job, Limits, Sandbox

_PROGRAMS = ("function_driver.py", "other_machine.py")


class FunctionRunner:
    is_faithful = True

    def __init__(self, sandbox: Sandbox, timeout_s: float) -> None:
        self._sandbox, self._timeout_s, self.backend = sandbox, timeout_s, sandbox.name
        self.identity = f"{sandbox.name} {timeout_s:g} {digest_bytes(b''.join(map(driver, _PROGRAMS)))[:12]}"

    async def run(self, task: Task, trials: Sequence[Trial]) -> list[Outcome]:
        """The trials share a condition."""
        attempts = [self._attempt(task, trial) for trial in trials]
        limits = Limits(
            time_s=sum(each["wall_s"] for each in attempts) + 30,
            cpu_s=int(sum(each["wall_s"] for each in attempts)) + 30,
            output_bytes=32_000_000,
        )
        files = {name: driver(name) for name in _PROGRAMS} | {"job.json": json.dumps(attempts).encode()}
        environment = environment_of(trials[0].condition)
        ran = await self._sandbox.run(Job(["python3", _PROGRAMS[0]], files, environment=environment, limits=limits))
        if ran.is_ok:
            with suppress(ValueError):
                return [_outcome(each) for each, _ in zip(json.loads(ran.stdout), trials, strict=True)]
        # One program took the whole sandbox with it, and the others are not to blame.
        if len(trials) > 1:
            return [(await self.run(task, [trial]))[0] for trial in trials]
        cause = f"The sandbox stopped it at its limit on {ran.stopped_by}." if ran.stopped_by else ran.stderr[-500:]
        return [Outcome(status="error", output=cause)]

    def _attempt(self, task: Task, trial: Trial) -> Json:
        # As in the task's own harness, an answer can use the imports and helpers that the prompt defines.
        prompt = task.text(PROMPT) if task.settings["continues_prompt"] else ""
        opening = task.settings["preamble"] if trial.answer.startswith(prompt) else _closed(prompt)
        program = "\n".join([opening, trial.answer, task.text(TESTS) if trial.is_graded else ""]).lstrip("\n")
        cpu_s = trial.cpu_s or self._timeout_s
        wall_s = cpu_s * 10 + 5 if trial.cpu_s else cpu_s
        return {
            "program": program,
            "is_graded": trial.is_graded,
            "calls": trial.calls,
            "cpu_s": cpu_s,
            "wall_s": wall_s,
        }


def _closed(prompt: str) -> str:
    return f"{prompt.rstrip()} pass" if prompt.rstrip().endswith(":") else prompt


def _outcome(reported: Json) -> Outcome:
    texts = {"output": printable(reported.get("output", "")), "values": [*map(printable, reported.get("values", ()))]}
    return Outcome.model_validate(reported | texts)
