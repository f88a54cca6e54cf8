"""The host folder that holds one job's files while it runs."""

import posixpath
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from flawline.sandbox import Job, SandboxFault, regular_files

FONT_SETTINGS = ".fonts.conf"


@dataclass(frozen=True)
class Scratch:
    """`root` stands for the job's `/`."""

    folder: Path
    job: Job

    @property
    def root(self) -> Path:
        return self.folder / "root"

    @property
    def tmp(self) -> Path:
        return self.folder / "tmp"

    @property
    def stdin(self) -> Path:
        return self.folder / "stdin"

    @property
    def writable(self) -> list[Path]:
        return [self.root, self.tmp, *(mount.source for mount in self.job.mounts if mount.is_writable)]

    def inside(self, name: str) -> PurePosixPath:
        return PurePosixPath("/", posixpath.normpath(posixpath.join("/", self.job.workdir, name)).lstrip("/"))

    def on_host(self, name: str) -> Path:
        return self.root / self.inside(name).relative_to("/")

    def is_mounted(self, name: str) -> bool:
        return any(self.inside(name).is_relative_to(mount.target) for mount in self.job.mounts)

    def changes(self, mount_points: Iterable[str]) -> tuple[dict[str, bytes], list[str]]:
        """The files that were made or changed, and the names of those that are gone."""
        given = {self.inside(name): name for name in self.job.files}
        mounted = {*mount_points, *(mount.target for mount in self.job.mounts)}
        workdir, changed = self.inside("."), {}
        for relative, content in regular_files(self.root, self.job.limits.disk_mb * 2**20):
            path = PurePosixPath("/", relative)
            name = given.pop(path, None) or str(path.relative_to(workdir) if path.is_relative_to(workdir) else path)
            if self.job.files.get(name) != content and str(path) not in mounted:
                changed[name] = content
        return changed, sorted(given.values())


@contextmanager
def scratch_for(job: Job) -> Iterator[Scratch]:
    scratch = Scratch(Path(tempfile.mkdtemp(prefix="flawline-")).resolve(), job)
    try:
        scratch.tmp.mkdir()
        # With no system fonts to list, matplotlib starts sooner and draws the same everywhere.
        (scratch.tmp / FONT_SETTINGS).write_text("<fontconfig><cachedir>~</cachedir></fontconfig>")
        scratch.on_host(".").mkdir(parents=True)
        scratch.stdin.write_bytes(job.stdin)
        for name, content in job.files.items():
            if scratch.is_mounted(name) or scratch.inside(name).is_relative_to("/tmp"):
                raise SandboxFault(f"The file {name} would be covered by a mount or by /tmp.")
            path = scratch.on_host(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o755 if content.startswith(b"#!") else 0o644)
        yield scratch
    finally:
        _remove(scratch.folder)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Code can leave folders that are locked, or too deep for Python.
        subprocess.run(["/bin/sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', folder], capture_output=True, check=False)
