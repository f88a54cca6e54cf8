"""Answers a `flawline.Project`'s requests, one at a time, until the caller goes away."""

import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from pydantic import ValidationError

from flawline._python_api.worker import Request, Response
from flawline.errors import RefusedInput
from pipelines.cli.terminal import plain
from pipelines.instance.process import collect_garbage_seldom
from pipelines.python_api.calls import CALLS
from resources.progress import Log
from resources.project import Project


def serve() -> None:
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A caller in the background hands down "ignore".
    threading.Thread(target=_interrupt_when_alone, daemon=True).start()
    connection, sending = Connection(int(sys.argv[2])), threading.Lock()

    def log(line: str) -> None:
        with sending, suppress(ConnectionError):
            connection.send(plain(line))

    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            connection.send(_respond(connection.recv(), log))


def _interrupt_when_alone() -> None:
    """A notebook that was shut down must not go on spending."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGINT)


def _respond(request: Request, log: Log) -> Response:
    os.environ.clear()
    os.environ.update(request.environment)
    try:
        os.chdir(request.environment["FLAWLINE_PROJECT"])
        return Response(CALLS[request.operation](Project.from_environment(), log, **request.arguments))
    except ValidationError as error:
        faults = [f"{fault['loc'][-1]}: {fault['msg']}, but is {fault['input']!r}." for fault in error.errors()]
        return Response(error=RefusedInput(" ".join(faults)))
    except RefusedInput as error:
        return Response(error=RefusedInput(str(error)))
    except OSError as error:
        return Response(error=error)
    except Exception:
        return Response(error=RuntimeError(f"Flawline failed.\n{traceback.format_exc()}"))
