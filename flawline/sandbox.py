"""Running code that nobody has vouched for. The library states a `Job`; `resources.sandbox` confines it."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

Limit = Literal["time", "cpu", "memory", "processes", "output", "disk"]
_DEEPEST_FOLDER = 40


class SandboxFault(Exception):
    """The sandbox could not run a job. It says nothing of the code, so it is never recorded or scored."""


class NoSandbox(SandboxFault):
    """No backend passed its self-test. The message says why, and what to install."""


@dataclass(frozen=True)
class Limits:
    """For all of a job's processes together. Time spent queuing does not count."""

    time_s: float = 120
    cpu_s: int = 60
    memory_mb: int = 2048
    processes: int = 64
    """Threads count too."""
    output_bytes: int = 4_000_000
    disk_mb: int = 256
    """All that the job can write to, its writable mounts included."""


@dataclass(frozen=True)
class Mount:
    """A host folder or file, seen at the absolute path `target`. A writable one carries state from job to job.

    Code may leave links to host files in a writable mount: read it with `regular_files`, and never write into it again.
    """

    source: Path
    target: str
    is_writable: bool = False


@dataclass(frozen=True)
class Job:
    """One command, in a fresh file system. `python` on its PATH has numpy, scipy, pandas and matplotlib."""

    command: Sequence[str]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By a path that is absolute or relative to `workdir`, and not in a mount. One that starts with `#!` can be run."""
    workdir: str = "/work"
    mounts: Sequence[Mount] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    """Added to a minimal one. Nothing comes from the host's. `$PATH` in `PATH` stands for the sandbox's own."""
    stdin: bytes = b""
    limits: Limits = Limits()
    image: str | None = None
    """For a container backend: another image than the configured one."""


@dataclass(frozen=True)
class Execution:
    exit_code: int
    """128 + n after signal n."""
    stdout: str
    stderr: str
    stopped_by: Limit | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Regular files that the job made or changed outside its mounts, home and `/tmp`, named as in `Job.files`."""
    deleted: Sequence[str] = ()
    """Those of `Job.files` that are no longer regular files."""
    time_s: float = 0.0

    @property
    def is_ok(self) -> bool:
        return self.exit_code == 0 and self.stopped_by is None


class Sandbox(Protocol):
    @property
    def name(self) -> str:
        """`bubblewrap`, `landlock`, `docker`, `podman` or `unsandboxed`."""

    @property
    def has_own_root(self) -> bool:
        """Whether a job can choose absolute paths. If not, files are relative and a mount's target is its source."""

    async def run(self, job: Job) -> Execution:
        """Wait for a free place, and run. Raises `SandboxFault`, but never for anything that the code does."""


def regular_files(folder: Path, most_bytes: int = 256_000_000) -> Iterator[tuple[str, bytes]]:
    """The files under a folder that code has written to, by relative path. No link is followed, and no pipe opened.

    Files that would take the total past `most_bytes` are left out.
    """
    for parent, folders, names, descriptor in os.fwalk(folder):
        within = Path(parent).relative_to(folder)
        folders[:] = sorted(folders) if len(within.parts) < _DEEPEST_FOLDER else []
        for name in sorted(names):
            try:
                status = os.stat(name, dir_fd=descriptor, follow_symlinks=False)
                if not stat.S_ISREG(status.st_mode) or status.st_size > most_bytes:
                    continue
                with os.fdopen(os.open(name, os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor), "rb") as file:
                    content = file.read(status.st_size)
            except OSError:
                continue
            most_bytes -= len(content)
            yield os.fsencode(within / name).decode(errors="replace"), content
