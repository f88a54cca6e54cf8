"""A user's own agent as a model. One call is one run of it, in a scratch folder that holds a task.

Every run that took place is a reply, however it ended, so the ledger keeps it and it is never repeated.
"""

import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from flawline._agents import PROMPT, AgentRun, files_of, last_line
from flawline.benchmark import Abilities
from flawline.errors import RefusedInput
from flawline.records import Completion, Json, Message
from resources.models import agent_function
from resources.models.agent_process import Ended, run_program
from resources.models.backend import CallFailed, Received
from resources.models.catalog import Model
from resources.models.secrets import known_secrets, scrub, secrets_in
from schemas.settings.config import Price

NOT_ITS_FAULT = os.EX_TEMPFAIL
"""The status by which an agent says that it could not work, as when its provider is down."""
_CANNOT_RUN = (126, agent_function.CANNOT_RUN)
_PROJECT = "{project}"
_INTERPRETER = re.compile(r"python[\d.]*|bash|sh|node")
_OUR_VARIABLES = ("FLAWLINE_", "DAGSTER_", "OLDPWD")
"""They lead to the data folder, where the keys are."""
_MOST_IMPORT_S = 120
_SHORTEST_SECRET = 12


class AgentBackend:
    def __init__(self, model: Model, project_folder: Path) -> None:
        self._name, self._settings, self._project = model.name, model.settings, project_folder.resolve()
        self._agent = model.settings.agent or []

    def check(self) -> None:
        program, *arguments = self._command()
        if not shutil.which(program):
            raise RefusedInput(f"models.{self._name}: the agent {program!r} is not found, or is not executable.")
        # An interpreter would start, and each failure to find its script would be stored against the agent.
        script = arguments[0] if arguments and _INTERPRETER.fullmatch(Path(program).name) else ""
        if script.endswith((".py", ".sh", ".js")) and not (self._project / script).is_file():
            raise RefusedInput(f"models.{self._name}: there is no file {self._project / script}.")

    def load(self) -> None:
        """Each run imports a function afresh, in its own process."""

    def check_import(self) -> None:
        """For `doctor`. A run that cannot import the function stops by itself, and stores nothing against it."""
        if not isinstance(self._agent, str):
            return
        with tempfile.TemporaryDirectory() as folder:
            command, environment = [*self._command(), "--check"], _environment(Path(folder))
            try:
                tried = subprocess.run(
                    command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=_MOST_IMPORT_S
                )
            except subprocess.TimeoutExpired:
                raise RefusedInput(f"{self._agent} took over {_MOST_IMPORT_S} s to import.") from None
        if tried.returncode:
            cause = self._scrubbed(last_line(tried.stderr.decode(errors="replace")))
            raise RefusedInput(f"{self._agent} cannot be loaded: {cause}")

    def price(self, messages: Sequence[Message], params: Json) -> Price | None:
        """Flawline does not see what an agent spends."""
        return None

    def output_cap(self, params: Json) -> int | None:
        return None

    def cached_prefix(self, messages: Sequence[Message]) -> str | None:
        return None

    def abilities(self) -> Abilities:
        return Abilities(takes_pdf=False, takes_tools=False)

    async def complete(self, messages: Sequence[Message], params: Json) -> Received:
        if "collect" not in params:
            raise CallFailed("It is an agent, which works on the tasks of analysis and answers no prompt.", "stop")
        files, limit_s = files_of(messages[0]), self._settings.timeout_s
        with _scratch_folder() as folder:
            for name, text in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode())
            command = self._command(in_the_task={*files, *params["collect"]})
            try:
                ended = await run_program(command, folder, folder / PROMPT, _environment(folder), limit_s)
            except OSError as error:
                raise CallFailed(f"{command[0]} could not be started: {error.strerror}.", "stop") from error
            left, unread = _collected(folder, params["collect"], params["most_bytes"])
        ended = replace(ended, output=self._scrubbed(ended.output))
        _raise_if_it_could_not_work(ended, has_left_files=bool(left))
        run = AgentRun(
            exit_code=ended.exit_code,
            stopped_at_s=limit_s if ended.is_stopped else None,
            files={name: self._scrubbed(text) for name, text in left.items()},
            unread=unread,
        )
        return Received(Completion("ok", ended.output, message_fields=run.model_dump()))

    def _command(self, in_the_task: Collection[str] = ()) -> list[str]:
        """It runs in the task's folder, so the project's files are given by their full paths."""
        if isinstance(self._agent, str):
            # -P, or this package's `secrets.py` would stand in for Python's.
            return [sys.executable, "-P", agent_function.__file__, str(self._project), self._agent]
        program, *arguments = (word.replace(_PROJECT, str(self._project)) for word in self._agent)
        command = [str(self._project / os.path.expanduser(program)) if "/" in program else program]  # noqa: PTH111
        for word in arguments:
            # Unlike Path.is_file, this takes a long sentence for no file.
            is_projects = word.removeprefix("./") not in in_the_task and os.path.isfile(self._project / word)  # noqa: PTH113
            command.append(str(self._project / word) if is_projects else word)
        return command

    def _scrubbed(self, text: str) -> str:
        in_command = secrets_in(self._agent) if isinstance(self._agent, list) else []
        return scrub(text, [*known_secrets(self._settings.api_key_env, None, {}), *in_command], _SHORTEST_SECRET)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Whatever the agent makes of it, its removal never fails, which would lose the run."""
    from resources.sandbox.scratch import _remove

    parent = Path(tempfile.mkdtemp(prefix="flawline-agent-")).resolve()
    try:
        yield parent / "task"
    finally:
        _remove(parent)


def _environment(folder: Path) -> dict[str, str]:
    """The user's own, since the agent needs its API keys. Unbuffered, so that a hung Python has printed its last."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_OUR_VARIABLES)}
    return kept | {"PWD": str(folder), "PYTHONUNBUFFERED": "1"}


def _raise_if_it_could_not_work(ended: Ended, has_left_files: bool) -> None:
    if ended.is_stopped:
        return
    said = f"The agent ended with status {ended.exit_code}: {last_line(ended.output)}"
    if ended.exit_code == NOT_ITS_FAULT:
        raise CallFailed(said, "give_up")
    if ended.exit_code in _CANNOT_RUN and not has_left_files:
        raise CallFailed(said, "stop")


def _collected(folder: Path, names: Sequence[str], most_bytes: int) -> tuple[dict[str, str], dict[str, str]]:
    """The texts of those that are there, and why any is not taken. A link could bring any file into the ledger."""
    texts, unread, room = {}, {}, most_bytes
    for name in () if folder.is_symlink() else names:
        try:
            status = (folder / name).lstat()
            if not stat.S_ISREG(status.st_mode):
                unread[name] = "is a link, a folder or a pipe, and not a plain file"
            elif status.st_size > room:
                unread[name] = f"takes the deliverables over the limit of {most_bytes // 2**20} MB"
            else:
                with os.fdopen(os.open(folder / name, os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                    texts[name] = file.read(status.st_size).decode("utf-8-sig", errors="replace")
                room -= status.st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            unread[name] = f"cannot be read ({error.strerror})"
    return texts, unread
