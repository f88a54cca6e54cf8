"""A program as a model: the prompt on its standard input, the reply on its standard output."""

import asyncio
import os
import shutil
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.prompts import as_plain_text
from flawline.records import Completion, Json, Message
from resources.models.backend import CallFailed, Received
from resources.models.catalog import Model
from schemas.settings.config import Price

MAX_OUTPUT_BYTES = 16 * 2**20
_CANNOT_RUN = (126, 127)


class CommandBackend:
    def __init__(self, model: Model, project_folder: Path) -> None:
        self._name, self._command, self._folder = model.name, model.settings.command or [], project_folder

    def check(self) -> None:
        program = self._command[0]
        if not shutil.which(self._folder / program if "/" in program else program):
            raise RefusedInput(f"models.{self._name}: the command {program!r} is not found, or is not executable.")

    def load(self) -> None:
        """A command has nothing to prepare."""

    def price(self, messages: Sequence[Message], params: Json) -> Price | None:
        """A command reports no tokens, so no price could be applied."""
        return None

    def output_cap(self, params: Json) -> int | None:
        return None

    def cached_prefix(self, messages: Sequence[Message]) -> str | None:
        return None

    def abilities(self) -> Abilities:
        return Abilities(takes_pdf=False, takes_tools=False)

    async def complete(self, messages: Sequence[Message], params: Json) -> Received:
        if params:
            raise CallFailed(f"A command takes no parameters, but was to be given {', '.join(params)}.", "stop")
        return Received(await self._run(messages))

    async def _run(self, messages: Sequence[Message]) -> Completion:
        try:
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=self._folder, start_new_session=True
            )
        except OSError as error:
            raise CallFailed(f"{self._command[0]} could not be started: {error.strerror}.", "stop") from error
        try:
            _, output, errors = await asyncio.gather(
                _send(process, as_plain_text(messages)), _read(process, process.stdout), _read(process, process.stderr)
            )
            code = await process.wait()
        finally:
            _end(process)
        if len(output) >= MAX_OUTPUT_BYTES:
            return Completion("truncated", output.decode(errors="replace"))
        if code != 0:
            said = (errors or output).decode(errors="replace").strip()[-500:]
            message = f"{self._command[0]} ended with status {code}: {said}"
            raise CallFailed(message, "stop" if code in _CANNOT_RUN else "give_up")
        return Completion("ok", output.decode(errors="replace").strip())


def _end(process: asyncio.subprocess.Process) -> None:
    """The whole group, so that a wrapper script leaves no child behind."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


async def _send(process: asyncio.subprocess.Process, prompt: str) -> None:
    assert process.stdin
    with suppress(ConnectionError):  # The program need not read it all.
        process.stdin.write(prompt.encode())
        await process.stdin.drain()
    process.stdin.close()


async def _read(process: asyncio.subprocess.Process, stream: asyncio.StreamReader | None) -> bytes:
    assert stream
    content = bytearray()
    while chunk := await stream.read(2**16):
        content += chunk[: MAX_OUTPUT_BYTES - len(content)]
        if len(content) >= MAX_OUTPUT_BYTES:
            _end(process)
    return bytes(content)
