"""A backend is trusted only after a job in it has tried to get out, and failed."""

import socket
import tempfile
from pathlib import Path

from flawline.sandbox import Job, Limits, SandboxFault
from resources.sandbox.backend import Backend

_PROBE = b"""
import importlib.util, socket, sys
import numpy  # Its libraries must load too, or every model would fail for a fault of ours.

def succeeds(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True

if succeeds(lambda: open(sys.argv[1]).close()):
    print("a host file can be read")
if succeeds(lambda: socket.create_connection(("127.0.0.1", int(sys.argv[2])), 2)):
    print("the host's network can be reached")
for package in ("scipy", "pandas", "matplotlib"):
    if not importlib.util.find_spec(package):
        print(package, "is missing")
open("written", "w").write("yes")
"""


def self_test(backend: Backend) -> None:
    """Raises `SandboxFault` with the reason."""
    with tempfile.TemporaryDirectory(prefix="flawline-") as folder, socket.create_server(("127.0.0.1", 0)) as server:
        hidden = Path(folder, "hidden")
        hidden.touch()
        command = ["python3", "probe.py", str(hidden), str(server.getsockname()[1])]
        ran = backend.run_now(Job(command, {"probe.py": _PROBE}, limits=Limits(time_s=60)))
    if not ran.is_ok:
        raise SandboxFault(f"Python does not run in it: {ran.stopped_by or ran.stderr.strip()[-300:]}")
    if ran.stdout:
        raise SandboxFault(", ".join(ran.stdout.splitlines()))
    if ran.files.get("written") != b"yes":
        raise SandboxFault("a job's files do not come back")
