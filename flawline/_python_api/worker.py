"""The process that does a `Project`'s work.

The pipeline's packages have common names, such as `assets`, and it needs an event loop and signals of its own. In a
process apart, it meets neither the caller's modules nor a notebook's loop. It is kept, so its imports are paid once.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from pipelines.python_api.server import serve; serve()"
)
_WIND_DOWN_S = 60


@dataclass(frozen=True)
class Request:
    operation: str
    arguments: dict[str, Any]
    environment: dict[str, str]


@dataclass(frozen=True)
class Response:
    """Each other message from the worker is a line of its log."""

    value: Any = None
    error: Exception | None = None


class _Worker:
    def __init__(self) -> None:
        self.connection, other_end = Pipe()
        import_path = [str(Path(__file__).parents[2]), *map(os.path.abspath, sys.path)]
        command = [sys.executable, "-P", "-c", _START, json.dumps(import_path), str(other_end.fileno())]
        with other_end:
            # In a session of its own, so that a Ctrl-C reaches it once, through us. It ends when its input closes.
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[other_end.fileno()], start_new_session=True
            )

    def respond(self, request: Request, log: Callable[[str], None]) -> Response:
        self.connection.send(request)
        while True:
            message = self.connection.recv()
            if isinstance(message, Response):
                return message
            log(message)

    def stop(self) -> None:
        """It first writes down what has been answered."""
        self.process.send_signal(signal.SIGINT)
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_WIND_DOWN_S)
        self.process.kill()
        self.process.communicate()


_idle: list[_Worker] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def call(request: Request, log: Callable[[str], None]) -> Any:
    worker = _take_worker()
    try:
        response = worker.respond(request, log)
    except (EOFError, ConnectionError) as error:
        worker.stop()
        raise RuntimeError(
            "Flawline's process died. The replies that had arrived are kept: repeat the call."
        ) from error
    except BaseException:
        worker.stop()
        raise
    _idle.append(worker)
    if response.error:
        raise response.error
    return response.value


def _take_worker() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.process.poll() is None:
            return worker
