"""Runs a folder task without a container engine: offline, on this machine's tools, with stand-ins for installers."""

import base64
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from flawline.audit.bench import CannotAudit
from flawline.audit.driving import driver
from flawline.audit.folders import harness
from flawline.audit.folders.dockerfile import Build, plan_build
from flawline.audit.records import Outcome, Trial
from flawline.audit.tasks import Task
from flawline.digests import digest_bytes
from flawline.records import Json
from flawline.sandbox import Job, Limits, Mount, Sandbox

_PROGRAMS = ("folder_driver.py", "other_machine.py", "stand_in.sh")
_STAND_INS = ("apt", "apt-get", "pip", "pip3", "uv", "uvx", "curl", "wget", "pytest", "sudo")
_DEVIATIONS, _PACKAGES = "/flawline/deviations", "/flawline/packages"


class Emulation:
    """`packages` is a folder of the Python packages that the task would install, if they have been prepared."""

    is_faithful = False

    def __init__(self, sandbox: Sandbox, timeout_s: float, packages: Path | None = None) -> None:
        self._sandbox, self._timeout_s, self._packages = sandbox, timeout_s, packages
        self.backend = f"{sandbox.name} (emulated)"
        programs = digest_bytes(b"".join(map(driver, _PROGRAMS)))[:12]
        self.identity = f"{self.backend} {timeout_s:g} {programs} {packages.name if packages else ''}"

    async def run(self, task: Task, trials: Sequence[Trial]) -> list[Outcome]:
        if not self._sandbox.has_own_root:
            raise CannotAudit(
                f"{self._sandbox.name} cannot give it a file system of its own. Install bubblewrap, Docker or Podman."
            )
        build = plan_build(task)
        return [await self._run_one(task, build, trial) for trial in trials]

    async def _run_one(self, task: Task, build: Build, trial: Trial) -> Outcome:
        steps = self._steps(task, build, trial)
        total_s = sum(step["timeout_s"] for step in steps if step["command"]) + 30
        stand_ins = (*_STAND_INS, *(["date"] if trial.condition.days_ahead else []))
        files = {f"/flawline/bin/{name}": driver("stand_in.sh") for name in stand_ins}
        files |= {
            "/flawline/driver.py": driver("folder_driver.py"),
            "/flawline/site/sitecustomize.py": driver("other_machine.py"),
        }
        files["/flawline/site/pip.py"] = b"import os, sys\nos.execvp('pip', ['pip', *sys.argv[1:]])\n"
        job = Job(
            ["python3", "-I", "-S", "/flawline/driver.py"],
            files,
            workdir="/root",
            mounts=[Mount(self._packages, _PACKAGES)] if self._packages else [],
            stdin=json.dumps({"steps": steps, "wanted": [*harness.REWARDS, _DEVIATIONS]}).encode(),
            limits=Limits(time_s=total_s, cpu_s=int(total_s), processes=256, output_bytes=16_000_000),
        )
        ran = await self._sandbox.run(job)
        if not (ran.is_ok and ran.stdout.startswith('{"files"')):
            cause = f"The sandbox stopped it at its limit on {ran.stopped_by}." if ran.stopped_by else ran.stderr[-500:]
            return Outcome(status="error", output=cause)
        report = json.loads(ran.stdout)
        noted = dict.fromkeys(line[:200] for line in report["files"].get(_DEVIATIONS, "").splitlines())
        deviations = (f"this machine's tools and Python, in place of {build.base}", *list(noted)[:20])
        return _outcome(task, trial, report).model_copy(update={"deviations": deviations})

    def _steps(self, task: Task, build: Build, trial: Trial) -> list[Json]:
        def step(
            stage: str, command: list[str], files: list[list[object]], workdir: str, variables: dict[str, str]
        ) -> Json:
            own = {
                "HOME": "/root",
                "PATH": f"/flawline/bin:{variables.get('PATH', '$PATH')}:{_PACKAGES}/bin",
                "PYTHONPATH": ":".join(filter(None, ["/flawline/site", variables.get("PYTHONPATH"), _PACKAGES])),
            }
            # Flawline's own packages bring plugins that no task has, and that take seconds to load.
            plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            limit = {"answer": "agent_timeout_s", "grader": "grader_timeout_s"}.get(stage, "")
            return {
                "stage": stage,
                "command": command,
                "files": files,
                "workdir": workdir,
                "environment": plugins | variables | own,
                "timeout_s": min(task.settings.get(limit, self._timeout_s), self._timeout_s),
                "kept_bytes": harness.KEPT_ANSWER_BYTES if stage == "answer" else harness.KEPT_GRADER_BYTES,
            }

        steps = [
            step("build", each.command, _packed(task, each.copies), each.workdir, each.environment)
            for each in build.steps
        ]
        files = _packed(
            task,
            {
                "/logs/verifier": None,
                "/logs/agent": None,
                **(harness.solution_files(task) if trial.sees_solution else {}),
            },
        )
        files.append([harness.ANSWER, base64.b64encode(trial.answer.encode()).decode(), 0o755])
        variables = build.environment | harness.answer_variables(task, trial)
        steps.append(step("answer", ["bash", harness.ANSWER], files, build.workdir, variables))
        if trial.is_graded:
            variables = build.environment | harness.variables(task, trial, "task", "grader")
            files = _packed(task, harness.grader_files(task))
            steps.append(step("grader", ["bash", harness.grader_script(task)], files, build.workdir, variables))
        return steps


def _packed(task: Task, places: Mapping[str, str | None]) -> list[list[object]]:
    def mode(name: str | None) -> int:
        return (
            0o755
            if name in (*task.settings["executables"], task.settings["solution"], task.settings["grader"])
            else 0o644
        )

    return [
        [place, name and base64.b64encode(task.content(name)).decode(), mode(name)] for place, name in places.items()
    ]


def _outcome(task: Task, trial: Trial, report: Json) -> Outcome:
    stages = {stage: report[stage] for stage in ("build", "answer", "grader") if stage in report}
    stage, last = next(reversed(stages.items()))
    if last["exit_code"] is None:
        return Outcome(status="timed_out", output=f"{last['output'][-2000:]}\nThe {stage} did not end in time.")
    if stage == "build" or last.get("is_ours"):
        return Outcome(status="build_failed" if stage == "build" else "error", output=last["output"][-2000:])
    return harness.outcome_of(task, trial, stages["answer"]["output"], last["output"], report["files"])
