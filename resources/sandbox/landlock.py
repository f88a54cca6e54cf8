"""Landlock with seccomp: confinement that any recent Linux gives an ordinary process, with nothing to install."""

import ctypes
import marshal
import platform
import signal
import struct
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from flawline.sandbox import SandboxFault
from resources.sandbox.backend import Backend, environment_of, host_workdir, limited_command
from resources.sandbox.host import HostView
from resources.sandbox.scratch import Scratch
from resources.sandbox.seccomp import seccomp_filter
from resources.sandbox.supervising import Launch

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_SCOPED_SINCE, _SCOPE_SOCKETS_AND_SIGNALS = 6, 0b11
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_CREATE_RULESET, _ASK_VERSION = 444, 1


def landlock_version() -> int:
    """0 where there is no Landlock."""
    if sys.platform != "linux":
        return 0
    version: int = ctypes.CDLL(None).syscall(ctypes.c_long(_CREATE_RULESET), None, ctypes.c_long(0), _ASK_VERSION)
    return max(version, 0)


class Landlock(Backend):
    name = "landlock"
    has_own_root = False

    def __init__(self, view: HostView, concurrency: int, version: int | None = None) -> None:
        super().__init__(concurrency)
        version = landlock_version() if version is None else version
        if not version:
            raise SandboxFault("this kernel has no Landlock (it takes Linux 5.13 or later, with Landlock enabled)")
        is_scoped = version >= _SCOPED_SINCE
        self._view, self._all_rights = view, (1 << _RIGHTS_BY_VERSION[min(version, 5)]) - 1
        self._ruleset = struct.pack("QQQ", self._all_rights, 0, _SCOPE_SOCKETS_AND_SIGNALS if is_scoped else 0)
        self._filter = seccomp_filter(platform.machine(), may_signal=is_scoped)
        roots = sorted({path.resolve() for path in view.readable})
        self._host_rules = [self._rule(*rule) for root in roots for rule in _readable_parts(root, view.hidden)]
        self._host_rules += [self._rule(Path(device), _READ_FILE | _WRITE_FILE) for device in _DEVICES]

    def launch(self, scratch: Scratch) -> Launch:
        job = scratch.job
        rules = [self._rule(path, self._all_rights) for path in scratch.writable]
        rules += [self._rule(mount.source, _READ) for mount in job.mounts]
        plan = {
            "workdir": host_workdir(scratch, self.name),
            "ruleset": self._ruleset,
            "rules": self._host_rules + rules,
            "filter": self._filter,
            "default_signals": [int(signal.SIGPIPE), int(signal.SIGXFSZ)],
            "environment": environment_of(job, str(scratch.tmp), self._view.search_path),
        }
        (scratch.folder / "plan").write_bytes(marshal.dumps(plan))
        confine = [
            sys.executable,
            "-I",
            "-S",
            str(Path(__file__).with_name("confine.py")),
            str(scratch.folder / "plan"),
        ]
        # The kernel counts all of the user's threads, so its limit is only a backstop for the samples.
        running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
        return Launch([*confine, *limited_command(job, running + 2 * job.limits.processes + 512)], {})

    def _rule(self, path: Path, rights: int) -> tuple[str, int]:
        return str(path), rights & self._all_rights & (-1 if path.is_dir() else _OF_FILES)


def _readable_parts(path: Path, hidden: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder with something hidden in it is allowed piece by piece."""
    if path in hidden or path.is_symlink():
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path, _READ
    elif path.is_dir():
        yield path, _READ_FOLDER
        for child in path.iterdir():
            yield from _readable_parts(child, hidden)
