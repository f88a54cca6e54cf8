"""What a running job uses. The kernel's limits bind one process or file at a time; these samples bind the sum."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from flawline.sandbox import Limit, Limits

_TICKS_PER_S = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_LEAST_FILE_BYTES = 4096
_OWN_PROCESSES = 2
# Places in /proc/PID/stat, counted from the field after the name.
_PARENT, _SESSION, _TIMES, _THREADS, _RESIDENT = 1, 3, slice(11, 15), 17, 21


def exceeded_by_processes(leader: int, limits: Limits) -> Limit | None:
    family = _family_of(leader)
    if sum(int(fields[_THREADS]) for fields in family) > limits.processes + _OWN_PROCESSES:
        return "processes"
    if sum(int(fields[_RESIDENT]) for fields in family) * _PAGE_BYTES > limits.memory_mb * 2**20:
        return "memory"
    if sum(int(ticks) for fields in family for ticks in fields[_TIMES]) > limits.cpu_s * _TICKS_PER_S:
        return "cpu"
    return None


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


def _family_of(leader: int) -> list[list[bytes]]:
    """The leader's session and all that descends from it. Empty on a system without /proc."""
    stats, children = {}, defaultdict(list)
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            fields = (path / "stat").read_bytes().rpartition(b")")[2].split()
            children[int(fields[_PARENT])].append(int(path.name))
            stats[int(path.name)] = fields
    family, waiting = set(), [pid for pid, fields in stats.items() if int(fields[_SESSION]) == leader]
    while waiting:
        if (pid := waiting.pop()) not in family:
            family.add(pid)
            waiting += children[pid]
    return [stats[pid] for pid in family]
