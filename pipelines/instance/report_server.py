"""Serves the report's folder while the UI runs. It ends when its standard input closes, as it does with the UI."""

import os
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

_ANY_ADDRESS = ("0.0.0.0", "::")


def start_report_server(folder: Path, host: str, wanted_port: int) -> str:
    """Returns its address. The server outlives an `exec` of this process, and not its end."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, wanted_port), family=family)
    except (OSError, OverflowError):
        listener = socket.create_server((host, 0), family=family)
    lifeline, held_end = os.pipe()
    os.set_inheritable(held_end, True)
    with listener:
        command = [sys.executable, "-I", __file__, str(folder), str(listener.fileno())]
        subprocess.Popen(command, stdin=lifeline, pass_fds=[listener.fileno()], start_new_session=True)
        port = listener.getsockname()[1]
    os.close(lifeline)
    name = socket.getfqdn() if host in _ANY_ADDRESS else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A page must not outlast the scores that it shows.
        super().end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is the UI's."""


def _serve(folder: str, descriptor: int) -> None:
    server = ThreadingHTTPServer(("", 0), partial(_Handler, directory=folder), bind_and_activate=False)
    server.socket = socket.socket(fileno=descriptor)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.stdin.read()


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]))
