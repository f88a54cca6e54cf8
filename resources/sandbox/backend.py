"""What every backend shares: the queue, the scratch folder, the limits and the reading of results."""

import asyncio
import re
import shutil
import signal
import threading
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

from flawline.sandbox import Execution, Job, Limit, SandboxFault
from resources.sandbox.scratch import FONT_SETTINGS, Scratch, scratch_for
from resources.sandbox.supervising import Ending, Launch, supervise
from resources.sandbox.usage import is_disk_full

# Written from inside just before the command starts. A job that ends without it is our fault and not the code's.
_STARTED = "flawline-job-started"
_OUT_OF_MEMORY = re.compile(rb"^[\w.]*MemoryError\b.*\s*\Z", re.MULTILINE)
_OPEN_FILES = 1024
_LEAST_FREE_BYTES = 2**20


class Backend(ABC):
    name: str
    has_own_root: bool

    def __init__(self, concurrency: int) -> None:
        self._places = ThreadPoolExecutor(concurrency, thread_name_prefix="flawline-sandbox")

    @abstractmethod
    def launch(self, scratch: Scratch) -> Launch: ...

    async def run(self, job: Job) -> Execution:
        is_cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._places.submit(self.run_now, job, is_cancelled))
        finally:
            is_cancelled.set()

    def run_now(self, job: Job, is_cancelled: threading.Event | None = None) -> Execution:
        """On this thread, without queuing."""
        try:
            with scratch_for(job) as scratch:
                launch = self.launch(scratch)
                ending = supervise(launch, scratch, is_cancelled or threading.Event())
                before, started, stderr = ending.stderr.partition(f"{_STARTED}\n".encode())
                if not started:
                    cause = before.decode(errors="replace").strip()[-500:] or f"exit status {ending.exit_code}"
                    raise SandboxFault(f"{self.name} could not start the job: {cause}")
                if ending.exit_code and shutil.disk_usage(scratch.folder).free < _LEAST_FREE_BYTES:
                    raise SandboxFault(f"The disk that holds {scratch.folder.parent} is full.")
                texts = [self._as_text(output, scratch) for output in (ending.stdout, stderr)]
                stopped_by = ending.stopped_by or self.limit_met(ending, scratch)
                files, deleted = scratch.changes(launch.mount_points)
                return Execution(ending.exit_code, texts[0], texts[1], stopped_by, files, deleted, ending.time_s)
        except OSError as error:
            raise SandboxFault(f"{self.name} could not run the job: {error}") from error

    def limit_met(self, ending: Ending, scratch: Scratch) -> Limit | None:
        """The limit that the kernel enforced before a sample showed it."""
        if ending.exit_code == 128 + signal.SIGXCPU:
            return "cpu"
        if is_disk_full(scratch.writable, scratch.job.limits):
            return "disk"
        if ending.exit_code and _OUT_OF_MEMORY.search(ending.stderr[-1000:]):
            return "memory"
        return None

    def _as_text(self, output: bytes, scratch: Scratch) -> str:
        return output.decode(errors="replace").replace(str(scratch.root), "")


def limited_command(job: Job, most_processes: int | None = None) -> list[str]:
    """The job's command, behind a shell that sets the limits of each process. A stricter limit of the host's stays."""
    limits = job.limits
    settings = [
        "-c 0",
        f"-n {_OPEN_FILES}",
        f"-S -t {limits.cpu_s}",
        f"-H -t {limits.cpu_s + 1}",
        f"-d {limits.memory_mb * 1024}",
        f"-f {limits.disk_mb * 2048}",
    ]
    if most_processes:
        settings.append(f"-u {most_processes} || ulimit -p {most_processes}")  # bash's name, then dash's
    script = "{ " + "".join(f"ulimit {setting}; " for setting in settings) + "} 2>/dev/null; "
    return ["/bin/sh", "-c", script + f'echo {_STARTED} >&2; exec "$@"', "sh", *job.command]


def environment_of(job: Job, tmp: str, search_path: str | None) -> dict[str, str]:
    own = {
        "HOME": tmp,
        "TMPDIR": tmp,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "MPLBACKEND": "Agg",
        "FONTCONFIG_FILE": f"{tmp}/{FONT_SETTINGS}",
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    }
    environment = own | dict(job.environment)
    if search_path:
        environment["PATH"] = job.environment.get("PATH", "$PATH").replace("$PATH", search_path)
    return environment


def host_workdir(scratch: Scratch, backend: str) -> str:
    """Where a backend with no root of its own works. It refuses a job that needs one."""
    job = scratch.job
    placed = [name for name in job.files if PurePosixPath(name).is_absolute()]
    placed += [mount.target for mount in job.mounts if mount.target != str(mount.source)]
    if placed:
        raise SandboxFault(f"{backend} cannot put anything at {placed[0]}: that takes bubblewrap, Docker or Podman.")
    return job.workdir if scratch.is_mounted(".") else str(scratch.on_host("."))
