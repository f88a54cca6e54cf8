"""Runs an agent's program until it ends or its time is up, and keeps what it prints. Nothing that it started stays."""

import asyncio
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

KEPT_BYTES = 2**20
"""Of the output's start, and as much of its end."""
GRACE_S = 5
"""Between SIGTERM and SIGKILL, in which a wrapper can stop its container."""
_CHUNK_BYTES = 2**16
_MOST_CHUNKS_IN_A_PIPE = 16


@dataclass(frozen=True)
class Ended:
    exit_code: int
    is_stopped: bool
    output: str


class _Output:
    """Both streams as one, in the order of writing. Past the limit its middle is dropped, and the agent goes on."""

    def __init__(self) -> None:
        self._reading, self.writing = os.pipe()
        os.set_blocking(self._reading, False)
        self._kept, self._dropped = bytearray(), 0
        asyncio.get_running_loop().add_reader(self._reading, self._read)

    def _read(self) -> None:
        with suppress(BlockingIOError):
            self._kept += os.read(self._reading, _CHUNK_BYTES)
        if (excess := len(self._kept) - 2 * KEPT_BYTES) > 0:
            del self._kept[KEPT_BYTES : KEPT_BYTES + excess]
            self._dropped += excess

    def close(self) -> str:
        """It does not wait for the pipe's end, which a stray process could put off for ever."""
        asyncio.get_running_loop().remove_reader(self._reading)
        for _ in range(_MOST_CHUNKS_IN_A_PIPE):
            self._read()
        os.close(self._reading)
        os.close(self.writing)
        if self._dropped:
            self._kept[KEPT_BYTES:KEPT_BYTES] = f"\n[{self._dropped:,} bytes of output left out]\n".encode()
        return self._kept.decode(errors="replace").replace("\0", "")


async def run_program(
    command: Sequence[str], folder: Path, stdin: Path, environment: Mapping[str, str], limit_s: float
) -> Ended:
    """Raises `OSError` if it cannot be started."""
    output = _Output()
    try:
        with stdin.open("rb") as instruction:
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=instruction,
                stdout=output.writing,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        try:
            is_stopped = not await _ends_within(process, limit_s)
        finally:
            await _end(process)
        code = await process.wait()
    finally:
        text = output.close()
    return Ended(code if code >= 0 else 128 - code, is_stopped, text)


async def _ends_within(process: asyncio.subprocess.Process, limit_s: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), limit_s)
    return process.returncode is not None


async def _end(process: asyncio.subprocess.Process) -> None:
    """Its group, and the descendants that have left the group, as the shells of many agents do."""
    descendants = []
    try:
        if process.returncode is None:
            with suppress(psutil.Error):
                descendants = psutil.Process(process.pid).children(recursive=True)
            _signal_group(process, signal.SIGTERM)
            await _ends_within(process, GRACE_S)
    finally:
        _signal_group(process, signal.SIGKILL)
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()


def _signal_group(process: asyncio.subprocess.Process, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
