"""The first backend that passes its self-test, or the one that the settings name."""

import os
import threading
from functools import cache
from pathlib import Path

from flawline.sandbox import NoSandbox, SandboxFault
from resources.project import Project
from resources.sandbox.backend import Backend
from resources.sandbox.bubblewrap import Bubblewrap
from resources.sandbox.containers import Containers
from resources.sandbox.host import host_view
from resources.sandbox.landlock import Landlock
from resources.sandbox.self_test import self_test
from resources.sandbox.unsandboxed import Unsandboxed
from schemas.settings.sandbox import SandboxSettings

_IN_ORDER = ("bubblewrap", "landlock", "docker", "podman")
_CHOOSING = threading.Lock()


def open_sandbox(project: Project) -> Backend:
    """Raises `NoSandbox`. A backend is tested once in a process, and then shared, so that its queue is too."""
    with _CHOOSING:
        chosen = _choose(project.config.sandbox, (project.folder, project.data))
    if isinstance(chosen, str):
        raise NoSandbox(chosen)
    return chosen


@cache
def _choose(settings: SandboxSettings, private: tuple[Path, ...]) -> Backend | str:
    """The backend, or why there is none."""
    reasons = []
    for name in _IN_ORDER if settings.backend == "auto" else (settings.backend,):
        try:
            backend = _backend(name, settings, private)
            if name != "unsandboxed":
                self_test(backend)
            return backend
        except (SandboxFault, OSError) as fault:
            reasons.append(f"{name}: {fault}")
    return (
        f"No sandbox works here ({'; '.join(reasons)}). On Linux, install bubblewrap (apt install bubblewrap). "
        f"Elsewhere, install Docker or Podman and run: docker build -t {settings.image} {Path(__file__).parent}. "
        'On a disposable machine, backend = "unsandboxed" under [sandbox] runs the code unconfined.'
    )


def _backend(name: str, settings: SandboxSettings, private: tuple[Path, ...]) -> Backend:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    concurrency = settings.concurrency or cores or 1
    if name in ("docker", "podman"):
        return Containers(name, settings.image, concurrency)
    kinds: dict[str, type[Bubblewrap | Landlock | Unsandboxed]] = {
        kind.name: kind for kind in (Bubblewrap, Landlock, Unsandboxed)
    }
    return kinds[name](host_view(private), concurrency)
