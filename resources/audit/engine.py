"""Runs a folder task in its own image, under Docker or Podman: the backend that is faithful to its harness."""

import asyncio
import io
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from flawline.audit.driving import driver
from flawline.audit.folders import harness
from flawline.audit.folders._setting import separate_verifier, stated_workdir
from flawline.audit.folders.dockerfile import dockerfile_of
from flawline.audit.records import Outcome, Trial
from flawline.audit.tasks import Task
from flawline.sandbox import SandboxFault

_NETWORKS = {"docker": "bridge", "podman": "podman"}
_LIMITS = ("--memory", "4g", "--pids-limit", "1024")
_ANSWERING_S, _BUILDING_S = 60, 3600


def working_engine(setting: str) -> str | None:
    """The first that is installed and answers, of those that `[sandbox] backend` allows."""
    for engine in _NETWORKS:
        if setting in ("auto", engine) and shutil.which(engine):
            try:
                if subprocess.run([engine, "info"], capture_output=True, timeout=20).returncode == 0:
                    return engine
            except (OSError, subprocess.TimeoutExpired):
                continue
    return None


class Engine:
    is_faithful = True

    def __init__(self, engine: str, timeout_s: float) -> None:
        self.backend, self.identity, self._timeout_s = engine, f"{engine} {timeout_s:g}", timeout_s
        self._images: dict[str, str] = {}

    async def run(self, task: Task, trials: Sequence[Trial]) -> list[Outcome]:
        return [await asyncio.to_thread(self._run_one, task, trial) for trial in trials]

    def _call(self, *arguments: str, stdin: bytes = b"", timeout_s: float = _ANSWERING_S) -> tuple[int, str]:
        ran = subprocess.run([self.backend, *arguments], input=stdin, capture_output=True, timeout=timeout_s)
        return ran.returncode, (ran.stdout + ran.stderr * bool(ran.returncode)).decode(errors="replace")

    def _must(self, *arguments: str, stdin: bytes = b"", timeout_s: float = _ANSWERING_S) -> None:
        try:
            code, output = self._call(*arguments, stdin=stdin, timeout_s=timeout_s)
        except subprocess.TimeoutExpired:
            code, output = 1, "it did not answer"
        if code:
            raise SandboxFault(f"`{self.backend} {arguments[0]}` failed: {output.strip()[-300:]}")

    def _run_one(self, task: Task, trial: Trial) -> Outcome:
        verifier = separate_verifier(task) if trial.is_graded else None
        try:
            if failure := self._build(task) or (verifier and self._build(verifier.environment)):
                return Outcome(status="build_failed", output=failure[-4000:])
            with self._container(task) as container:
                printed = self._answer(container, task, trial)
                if not trial.is_graded:
                    return harness.outcome_of(task, trial, printed, "", {})
                if verifier is None:
                    return self._grade(container, task, trial, printed, _contents(task, harness.grader_files(task)))
                _, artifacts = self._call("exec", container, "bash", "-c", verifier.packing, timeout_s=self._timeout_s)
            with self._container(verifier.environment) as container:
                self._must("cp", "-", f"{container}:/", stdin=_archive({harness.ARTIFACTS: artifacts.encode()}))
                self._must("exec", container, "bash", "-c", harness.UNPACKING)
                tests = {} if verifier.has_tests else _contents(task, harness.grader_files(task))
                return self._grade(container, verifier.environment, trial, printed, tests)
        except subprocess.TimeoutExpired:
            return Outcome(status="timed_out", output="It did not end in time.")

    @contextmanager
    def _container(self, task: Task) -> Iterator[str]:
        name = f"flawline-audit-{uuid.uuid4().hex[:12]}"
        network = ["--network", _NETWORKS[self.backend] if task.settings["is_online"] else "none"]
        idling = [self._images[task.hash], "sh", "-c", "sleep infinity"]
        try:
            self._must("run", "--detach", "--name", name, *_LIMITS, *network, "--", *idling, timeout_s=_BUILDING_S)
            yield name
        finally:
            self._call("rm", "--force", name)

    def _build(self, task: Task) -> str | None:
        """The log, if the build fails."""
        if dockerfile_of(task) not in task.files:
            self._images[task.hash] = task.settings["image"]
        if task.hash in self._images:
            return None
        tag, context = f"flawline-audit:{task.hash[:16]}", task.settings["context"]
        with tempfile.TemporaryDirectory(prefix="flawline-") as folder:
            for name in task.settings["empty_folders"]:
                Path(folder, name).mkdir(parents=True, exist_ok=True)
            for name in (name for name in task.files if name.startswith(context) or name == dockerfile_of(task)):
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(task.content(name))
                Path(folder, name).chmod(0o755 if name in task.settings["executables"] else 0o644)
            named = ["--file", str(Path(folder, dockerfile_of(task)))] if "dockerfile" in task.settings else []
            code, log = self._call("build", "--tag", tag, *named, str(Path(folder, context)), timeout_s=_BUILDING_S)
        if code:
            self._must("info")  # An engine that has stopped is not the task's fault.
            return log or f"exit status {code}"
        self._images[task.hash] = tag
        return None

    def _answer(self, container: str, task: Task, trial: Trial) -> str:
        """What it printed."""
        files = harness.solution_contents(task) if trial.sees_solution else {}
        files |= {harness.ANSWER: trial.answer.encode()} | _conditioning(trial)
        self._must("cp", "-", f"{container}:/", stdin=_archive(files))
        # The reference and the tests install packages. What a model wrote gets no network.
        is_cut_off = trial.is_from_model and task.settings["is_online"]
        if is_cut_off:
            self._must("network", "disconnect", _NETWORKS[self.backend], container)
        printed = self._script(
            container, task, harness.ANSWER, harness.answer_variables(task, trial), "agent", harness.KEPT_ANSWER_BYTES
        )
        if is_cut_off and trial.is_graded:
            self._must("network", "connect", _NETWORKS[self.backend], container)
        return printed

    def _grade(self, container: str, task: Task, trial: Trial, printed: str, tests: dict[str, bytes]) -> Outcome:
        self._must("cp", "-", f"{container}:/", stdin=_archive(tests | _conditioning(trial)))
        variables = harness.variables(task, trial, "task", "grader")
        output = self._script(
            container, task, harness.grader_script(task), variables, "grader", harness.KEPT_GRADER_BYTES
        )
        read = {path: self._call("exec", container, "head", "-c", "100000", path) for path in harness.REWARDS}
        return harness.outcome_of(
            task, trial, printed, output, {path: text for path, (code, text) in read.items() if not code}
        )

    def _script(
        self, container: str, task: Task, path: str, variables: Mapping[str, str], who: str, kept_bytes: int
    ) -> str:
        options = [part for name, value in variables.items() for part in ("--env", f"{name}={value}")]
        options += ["--workdir", workdir] if (workdir := stated_workdir(task)) else []
        command = (
            'export PATH="/flawline/bin:$PATH" PYTHONPATH="/flawline/site${PYTHONPATH:+:$PYTHONPATH}"; '
            f"ulimit -f 1048576; {harness.FORGETTING}; "
            f"bash {shlex.quote(path)} >/logs/agent/.{who} 2>&1; tail -c {kept_bytes} /logs/agent/.{who}"
        )
        timeout_s = min(task.settings[f"{who}_timeout_s"], self._timeout_s)
        code, output = self._call("exec", *options, container, "bash", "-c", command, timeout_s=timeout_s)
        if code:
            raise SandboxFault(f"`{self.backend} exec` failed: {output.strip()[-300:]}")
        return output


def _conditioning(trial: Trial) -> dict[str, bytes]:
    clock = {"/flawline/bin/date": driver("stand_in.sh")} if trial.condition.days_ahead else {}
    return {"/flawline/site/sitecustomize.py": driver("other_machine.py")} | clock


def _contents(task: Task, places: Mapping[str, str]) -> dict[str, bytes]:
    return {place: task.content(name) for place, name in places.items()}


def _archive(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in ("logs/verifier", "logs/agent", "logs/artifacts"):
            entry = tarfile.TarInfo(name)
            entry.type, entry.mode = tarfile.DIRTYPE, 0o777
            archive.addfile(entry)
        for name, content in files.items():
            entry = tarfile.TarInfo(name.lstrip("/"))
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()
