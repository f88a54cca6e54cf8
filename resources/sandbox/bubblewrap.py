"""bubblewrap: new namespaces for everything, and a root that holds only what is mounted into it."""

import shutil
from pathlib import Path

from flawline.sandbox import SandboxFault
from resources.sandbox.backend import Backend, environment_of, limited_command
from resources.sandbox.host import HostView
from resources.sandbox.scratch import Scratch
from resources.sandbox.supervising import Launch

_ISOLATION = "--unshare-all --unshare-user --uid 0 --gid 0 --cap-drop ALL --die-with-parent --hostname sandbox"
_ACCOUNTS = {"passwd": "root:x:0:0::/tmp:/bin/sh\n", "group": "root:x:0:\n", "hosts": "127.0.0.1 localhost sandbox\n"}


class Bubblewrap(Backend):
    name = "bubblewrap"
    has_own_root = True

    def __init__(self, view: HostView, concurrency: int) -> None:
        super().__init__(concurrency)
        program = shutil.which("bwrap")
        if program is None:
            raise SandboxFault("bwrap is not installed")
        self._program, self._view = program, view

    def launch(self, scratch: Scratch) -> Launch:
        job = scratch.job
        accounts = scratch.folder / "etc"
        accounts.mkdir()
        for name, text in _ACCOUNTS.items():
            (accounts / name).write_text(text)
        arguments = [
            *_ISOLATION.split(),
            *("--bind", scratch.root, "/", "--bind", scratch.tmp, "/tmp"),
            # Read-only, because root needs no capability to write the kernel's settings there.
            *("--proc", "/proc", "--remount-ro", "/proc"),
            *("--dev", "/dev", "--bind", scratch.tmp, "/dev/shm", "--remount-ro", "/dev"),
            *self._host_mounts(),
        ]
        for name in _ACCOUNTS:
            arguments += ["--ro-bind", accounts / name, f"/etc/{name}"]
        for mount in sorted(job.mounts, key=lambda mount: mount.target):
            arguments += ["--bind" if mount.is_writable else "--ro-bind", mount.source.absolute(), mount.target]
        # Set inside, so that the job's LD_PRELOAD cannot act on bwrap. Its own environment shows in /proc/1.
        for name, value in environment_of(job, "/tmp", self._view.search_path).items():
            arguments += ["--setenv", name, value]
        arguments += ["--chdir", job.workdir, "--", *limited_command(job, 2 * job.limits.processes + 64)]
        mount_points = [*map(str, self._view.readable), *(f"/etc/{name}" for name in _ACCOUNTS)]
        return Launch([self._program, *map(str, arguments)], {}, mount_points)

    def _host_mounts(self) -> list[str | Path]:
        readable = {path: path.resolve() for path in self._view.readable}
        masked = {
            path / hidden.relative_to(real)
            for path, real in readable.items()
            for hidden in self._view.hidden
            if hidden.is_relative_to(real) and hidden.is_dir()
        }
        arguments: list[str | Path] = []
        for path in sorted({*readable, *masked}):
            arguments += ["--tmpfs", path] if path in masked else ["--ro-bind", readable[path], path]
        for path in sorted(masked):
            arguments += ["--remount-ro", path]
        return arguments
