"""Watching one started job until it ends or passes a limit. Nothing that it started outlives it."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flawline.sandbox import Limit
from resources.sandbox.scratch import Scratch
from resources.sandbox.usage import exceeded_by_processes, is_disk_full

_SAMPLE_EVERY_S = 0.1
_CHUNK_BYTES = 2**16


@dataclass(frozen=True)
class Launch:
    """How a backend starts a job."""

    command: Sequence[str]
    environment: dict[str, str]
    mount_points: Sequence[str] = ()
    """The backend's own, which leave empty files in the job's root."""
    stop: Callable[[], None] | None = None
    """For a job that runs under an engine, which is then the one to watch its processes."""


@dataclass(frozen=True)
class Ending:
    exit_code: int
    stdout: bytes
    stderr: bytes
    stopped_by: Limit | None
    time_s: float


def supervise(launch: Launch, scratch: Scratch, is_cancelled: threading.Event) -> Ending:
    limits, started, pipe = scratch.job.limits, time.monotonic(), subprocess.PIPE
    with scratch.stdin.open("rb") as stdin:
        process = subprocess.Popen(
            launch.command,
            env=launch.environment,
            cwd="/",
            stdin=stdin,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
    stdout, stderr = bytearray(), bytearray()
    stopped_by: Limit | None = None
    with process, selectors.DefaultSelector() as selector:
        assert process.stdout and process.stderr
        selector.register(process.stdout, selectors.EVENT_READ, stdout)
        selector.register(process.stderr, selectors.EVENT_READ, stderr)
        next_sample = started + _SAMPLE_EVERY_S
        try:
            while not (stopped_by or is_cancelled.is_set()) and process.poll() is None:
                # The pipes close just before the process ends.
                _read_ready(selector, _SAMPLE_EVERY_S if selector.get_map() else 0.001)
                now = time.monotonic()
                if len(stdout) + len(stderr) > limits.output_bytes:
                    stopped_by = "output"
                elif now - started > limits.time_s:
                    stopped_by = "time"
                elif now >= next_sample:
                    next_sample = now + _SAMPLE_EVERY_S
                    stopped_by = None if launch.stop else exceeded_by_processes(process.pid, limits)
                    stopped_by = stopped_by or ("disk" if is_disk_full(scratch.writable, limits) else None)
        finally:
            if launch.stop and process.poll() is None:
                launch.stop()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        while len(stdout) + len(stderr) <= limits.output_bytes and _read_ready(selector, 0):
            pass
    if len(stdout) + len(stderr) > limits.output_bytes:
        stopped_by = stopped_by or "output"
    code = process.returncode if process.returncode >= 0 else 128 - process.returncode
    kept = slice(limits.output_bytes)
    return Ending(code, bytes(stdout[kept]), bytes(stderr[kept]), stopped_by, time.monotonic() - started)


def _read_ready(selector: selectors.BaseSelector, wait_s: float) -> bool:
    ready = selector.select(wait_s)
    for key, _ in ready:
        if chunk := os.read(key.fd, _CHUNK_BYTES):
            key.data.extend(chunk)
        else:
            selector.unregister(key.fileobj)
    return bool(ready)
