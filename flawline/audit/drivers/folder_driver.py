"""Builds a task's environment, runs one answer, then grades it. The job comes on standard input.

The solution and the tests are kept in memory until their turn, so that an answer cannot read them.
"""

import base64
import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

_LOG = Path("/tmp/.flawline-log")


def _place(files: list[list[Any]], name_in_folder: str | None) -> None:
    for name, content, mode in files:
        path = Path(name)
        if name_in_folder and path.is_dir():
            path /= name_in_folder
        (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(base64.b64decode(content))
            path.chmod(mode)


def _run(step: dict[str, Any]) -> dict[str, Any]:
    _place(step["files"], step.get("name_in_folder"))
    Path(step["workdir"]).mkdir(parents=True, exist_ok=True)
    if not step["command"]:
        return {"exit_code": 0, "output": ""}
    # A file and not a pipe, because a server that the answer starts must outlive it.
    with _LOG.open("w+b") as log:
        _LOG.unlink()
        process = subprocess.Popen(
            step["command"],
            cwd=step["workdir"],
            env=os.environ
            | {name: value.replace("$PATH", os.environ["PATH"]) for name, value in step["environment"].items()},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
        signal.signal(signal.SIGALRM, lambda *_: os.killpg(process.pid, signal.SIGKILL))
        signal.setitimer(signal.ITIMER_REAL, step["timeout_s"])
        exit_code = process.wait()
        is_in_time = signal.setitimer(signal.ITIMER_REAL, 0)[0] > 0
        log.seek(max(0, os.fstat(log.fileno()).st_size - step["kept_bytes"]))
        return {"exit_code": exit_code if is_in_time else None, "output": log.read().decode(errors="replace")}


def _main() -> dict[str, Any]:
    report: dict[str, Any] = {"files": {}}
    job = json.load(sys.stdin)
    for step in job["steps"]:
        try:
            ended = report[step["stage"]] = _run(step)
        except OSError as error:
            report[step["stage"]] = {"exit_code": 1, "output": str(error), "is_ours": True}
            break
        if ended["exit_code"] is None or (step["stage"] in ("build", "unpacking") and ended["exit_code"]):
            break
    for name in job["wanted"]:
        with contextlib.suppress(OSError):
            if Path(name).is_file():
                with Path(name).open(errors="replace") as file:
                    report["files"][name] = file.read(100_000)
    return report


if __name__ == "__main__":
    print(json.dumps(_main()))
