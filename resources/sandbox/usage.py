"""What a running job uses. The kernel's limits bind one process or file at a time; these samples bind the sum."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from flawline.sandbox import Limit, Limits

_LEAST_FILE_BYTES = 4096
_OWN_PROCESSES = 2


def exceeded_by_processes(leader: int, limits: Limits) -> Limit | None:
    threads, memory_bytes, cpu_s = 0, 0, 0.0
    for process in _family_of(leader):
        with suppress(psutil.Error), process.oneshot():
            times = process.cpu_times()
            cpu_s += times.user + times.system + times.children_user + times.children_system
            threads += process.num_threads()
            memory_bytes += process.memory_info().rss
    if threads > limits.processes + _OWN_PROCESSES:
        return "processes"
    if memory_bytes > limits.memory_mb * 2**20:
        return "memory"
    return "cpu" if cpu_s > limits.cpu_s else None


def is_disk_full(folders: Iterable[Path], limits: Limits) -> bool:
    left, waiting = limits.disk_mb * 2**20, [str(folder) for folder in folders]
    while waiting and left > 0:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(OSError):
                    left -= max(entry.stat(follow_symlinks=False).st_size, _LEAST_FILE_BYTES)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
    return left <= 0


def _family_of(leader: int) -> set[psutil.Process]:
    """The leader's session, which holds orphans too, and all that descends from it."""
    family: set[psutil.Process] = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader and (process := psutil.Process(pid)) not in family:
                family.update([process, *process.children(recursive=True)])
    return family
