"""Which runs are alive. Each holds a lock on a file of its own, which the system releases if the process dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from resources.project import Project
from resources.storage.files import aside


def try_lock(file: IO[bytes], kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def alive(project: Project, run_id: str) -> Iterator[None]:
    path = project.data / "running" / run_id
    # Locked before it has its name, so that it is never seen unlocked.
    with (unnamed := aside(path)).open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        unnamed.replace(path)
        try:
            yield
        finally:
            forget_run(project, run_id)


def dead_runs(project: Project) -> list[str]:
    dead = []
    for path in (project.data / "running").glob("[!.]*"):
        with suppress(FileNotFoundError), path.open("r+b") as file:
            if try_lock(file) and path.exists():
                dead.append(path.name)
    return dead


def forget_run(project: Project, run_id: str) -> None:
    (project.data / "running" / run_id).unlink(missing_ok=True)
