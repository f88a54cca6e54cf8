"""Runs a folder task without a container engine: offline, on this machine's tools, with stand-ins for installers."""

import base64
import json
import posixpath
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from flawline.audit.bench import CannotAudit
from flawline.audit.driving import driver
from flawline.audit.folders import harness
from flawline.audit.folders._setting import Verifier, departures, separate_verifier
from flawline.audit.folders.dockerfile import Build, plan_build
from flawline.audit.records import Outcome, Trial
from flawline.audit.tasks import Task
from flawline.digests import digest_bytes
from flawline.records import Json
from flawline.sandbox import Job, Limits, Mount, Sandbox

_PROGRAMS = ("folder_driver.py", "other_machine.py", "stand_in.sh")
_STAND_INS = ("apt", "apt-get", "pip", "pip3", "uv", "uvx", "curl", "wget", "pytest", "sudo", "mv")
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
        return [await self._run_one(task, trial) for trial in trials]

    async def _run_one(self, task: Task, trial: Trial) -> Outcome:
        build, verifier = plan_build(task), separate_verifier(task) if trial.is_graded else None
        steps = [*self._building(task, build), self._answering(task, build, trial)]
        if verifier:
            steps.append(self._step(task, "packing", ["bash", "-c", verifier.packing], [], build))
        elif trial.is_graded:
            steps.append(self._grading(task, build, trial, has_tests=False))
        report = await self._take(steps, trial)
        if verifier and (packed := report.get("packing", {})).get("exit_code") is not None:
            report = await self._grade_apart(verifier, trial, packed["output"], report)
        if "stopped" in report:
            return Outcome(status="error", output=report["stopped"])
        noted = dict.fromkeys(line[:200] for line in report["files"].get(_DEVIATIONS, "").splitlines())
        deviations = (
            f"this machine's tools and Python, in place of {build.base}",
            *departures(task),
            *list(noted)[:20],
        )
        return _outcome(task, trial, report).model_copy(update={"deviations": deviations})

    async def _grade_apart(self, verifier: Verifier, trial: Trial, artifacts: str, answered: Json) -> Json:
        if len(artifacts) >= harness.KEPT_ARTIFACT_BYTES:
            return {"stopped": "Its artifacts are too large to be carried to the verifier."}
        task, build = verifier.environment, plan_build(verifier.environment)
        files = [_file(harness.ARTIFACTS, artifacts.encode())]
        steps = [
            *self._building(task, build),
            self._step(task, "unpacking", ["bash", "-c", harness.UNPACKING], files, build),
            self._grading(task, build, trial, has_tests=verifier.has_tests),
        ]
        return {"answer": answered["answer"]} | await self._take(steps, trial)

    async def _take(self, steps: list[Json], trial: Trial) -> Json:
        """The driver's report, in a fresh file system. Or else why it was `stopped`."""
        total_s = sum(step["timeout_s"] for step in steps if step["command"]) + 30
        stand_ins = (*_STAND_INS, *(["date"] if trial.condition.days_ahead else []))
        files = {f"/flawline/bin/{name}": driver("stand_in.sh") for name in stand_ins}
        files |= {
            "/flawline/driver.py": driver("folder_driver.py"),
            "/flawline/site/sitecustomize.py": driver("other_machine.py"),
            "/flawline/site/pip.py": b"import os, sys\nos.execvp('pip', ['pip', *sys.argv[1:]])\n",
            "/flawline/site/venv.py": b"import os, sys\nos.execvp('uv', ['uv', 'venv', *sys.argv[1:]])\n",
        }
        job = Job(
            ["python3", "-I", "-S", "/flawline/driver.py"],
            files,
            workdir="/root",
            mounts=[Mount(self._packages, _PACKAGES)] if self._packages else [],
            stdin=json.dumps({"steps": steps, "wanted": [*harness.REWARDS, _DEVIATIONS]}).encode(),
            limits=Limits(time_s=total_s, cpu_s=int(total_s), processes=256, output_bytes=32_000_000),
        )
        ran = await self._sandbox.run(job)
        if ran.is_ok and ran.stdout.startswith('{"files"'):
            return dict(json.loads(ran.stdout))
        cause = f"The sandbox stopped it at its limit on {ran.stopped_by}." if ran.stopped_by else ran.stderr[-500:]
        return {"stopped": cause}

    def _building(self, task: Task, build: Build) -> list[Json]:
        steps = []
        for each in build.steps:
            so_far = Build(build.base, each.workdir, each.environment)
            step = self._step(task, "build", each.command, _packed(task, each.copies), so_far)
            if each.may_be_folder:
                step["name_in_folder"] = posixpath.basename(next(iter(each.copies.values())) or "")
            steps.append(step)
        return steps

    def _answering(self, task: Task, build: Build, trial: Trial) -> Json:
        contents = harness.solution_contents(task) if trial.sees_solution else {}
        files = _packed(task, dict.fromkeys(("/logs/verifier", "/logs/agent", "/logs/artifacts")))
        files += [_file(*each) for each in (contents | {harness.ANSWER: trial.answer.encode()}).items()]
        return self._step(task, "answer", ["bash", harness.ANSWER], files, build, harness.answer_variables(task, trial))

    def _grading(self, task: Task, build: Build, trial: Trial, *, has_tests: bool) -> Json:
        files = _packed(task, {"/logs/verifier": None, **({} if has_tests else harness.grader_files(task))})
        command = f"{harness.FORGETTING}; exec bash {shlex.quote(harness.grader_script(task))}"
        variables = harness.variables(task, trial, "task", "grader")
        return self._step(task, "grader", ["bash", "-c", command], files, build, variables)

    def _step(
        self,
        task: Task,
        stage: str,
        command: list[str],
        files: list[list[object]],
        build: Build,
        added: Mapping[str, str] | None = None,
    ) -> Json:
        variables = build.environment | dict(added or {})
        own = {
            "HOME": "/root",
            "PATH": f"/flawline/bin:{variables.get('PATH', '$PATH')}:{_PACKAGES}/bin",
            "PYTHONPATH": ":".join(filter(None, ["/flawline/site", variables.get("PYTHONPATH"), _PACKAGES])),
        }
        # Flawline's own packages bring plugins that no task has, and that take seconds to load.
        plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        limit = {"answer": "agent_timeout_s", "grader": "grader_timeout_s"}.get(stage, "")
        kept = {"answer": harness.KEPT_ANSWER_BYTES, "packing": harness.KEPT_ARTIFACT_BYTES}
        return {
            "stage": stage,
            "command": command,
            "files": files,
            "workdir": build.workdir,
            "environment": plugins | variables | own,
            "timeout_s": min(task.settings.get(limit, self._timeout_s), self._timeout_s),
            "kept_bytes": kept.get(stage, harness.KEPT_GRADER_BYTES),
        }


def _file(place: str, content: bytes, mode: int = 0o755) -> list[object]:
    return [place, base64.b64encode(content).decode(), mode]


def _packed(task: Task, places: Mapping[str, str | None]) -> list[list[object]]:
    executables = (*task.settings["executables"], task.settings["solution"], task.settings["grader"])
    return [
        _file(place, task.content(name), 0o755 if name in executables else 0o644) if name else [place, None, 0o755]
        for place, name in places.items()
    ]


def _outcome(task: Task, trial: Trial, report: Json) -> Outcome:
    stage, last = next((stage, ended) for stage, ended in reversed(report.items()) if stage != "files")
    if last["exit_code"] is None:
        return Outcome(status="timed_out", output=f"{last['output'][-2000:]}\nThe {stage} did not end in time.")
    if stage in ("build", "unpacking") or last.get("is_ours"):
        return Outcome(status="build_failed" if stage == "build" else "error", output=last["output"][-2000:])
    return harness.outcome_of(task, trial, report["answer"]["output"], last["output"], report["files"])
