"""Docker and Podman: a container for each job. The engine enforces the limits on memory and processes."""

import csv
import io
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from flawline.sandbox import Limit, SandboxFault
from resources.sandbox.backend import Backend, environment_of, limited_command
from resources.sandbox.scratch import Scratch
from resources.sandbox.supervising import Ending, Launch

_ISOLATION = "--rm --interactive --init --pull never --network none --cap-drop ALL --security-opt no-new-privileges"
_REMOVING_S = 30


class Containers(Backend):
    has_own_root = True

    def __init__(self, engine: str, image: str, concurrency: int) -> None:
        super().__init__(concurrency)
        program = shutil.which(engine)
        if program is None:
            raise SandboxFault(f"{engine} is not installed")
        self.name, self._program, self._image = engine, program, image

    def launch(self, scratch: Scratch) -> Launch:
        job, container = scratch.job, scratch.folder.name
        memory = f"{job.limits.memory_mb}m"
        arguments = [
            *("run", "--name", container, *_ISOLATION.split(), "--workdir", job.workdir),
            *("--memory", memory, "--memory-swap", memory, "--pids-limit", str(job.limits.processes + 1)),
            # As the user, so that what the job writes can be read and removed.
            *("--user", f"{os.getuid()}:{os.getgid()}"),
            *(["--userns", "keep-id"] if self.name == "podman" and os.getuid() else []),
            *([] if job.image else ["--read-only"]),
            *_bind(scratch.tmp, "/tmp"),
        ]
        # A job's own image may have files in the working folder, which must stay in sight.
        shared = list(job.files) if job.image or scratch.is_mounted(".") else [".", *filter(os.path.isabs, job.files)]
        for name in shared:
            arguments += _bind(scratch.on_host(name), str(scratch.inside(name)))
        for mount in job.mounts:
            arguments += _bind(mount.source.absolute(), mount.target, is_writable=mount.is_writable)
        environment = environment_of(job, "/tmp", None)
        shell, option, script, *command = limited_command(job)
        if "PATH" in environment:
            environment["JOB_PATH"] = environment.pop("PATH")
            script = 'PATH=$(echo "$JOB_PATH" | sed "s|[$]PATH|$PATH|"); ' + script
        for name, value in environment.items():
            arguments += ["--env", f"{name}={value}"]
        arguments += ["--entrypoint", shell, job.image or self._image, option, script, *command]
        # The client needs the host's environment to find its engine, and passes none of it on.
        return Launch([self._program, *arguments], dict(os.environ), stop=lambda: self._remove(container))

    def limit_met(self, ending: Ending, scratch: Scratch) -> Limit | None:
        is_killed = ending.exit_code == 128 + signal.SIGKILL
        return super().limit_met(ending, scratch) or ("memory" if is_killed else None)

    def _remove(self, container: str) -> None:
        with suppress(subprocess.TimeoutExpired):
            subprocess.run([self._program, "rm", "--force", container], capture_output=True, timeout=_REMOVING_S)


def _bind(source: Path, target: str, *, is_writable: bool = True) -> list[str]:
    fields = io.StringIO()
    row = ["type=bind", f"source={source}", f"target={target}", *([] if is_writable else ["readonly"])]
    csv.writer(fields, lineterminator="").writerow(row)
    return ["--mount", fields.getvalue()]
