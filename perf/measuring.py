"""What the speed scripts share: a provider that doubles numbers, and a way to measure a command."""

import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLAWLINE = str(Path(sys.executable).with_name("flawline"))
CONNECTIONS = 64
sys.path.insert(0, str(ROOT))

from tests.support.loopback import Loopback, Request  # noqa: E402


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    wall_s: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.cpu_s:6.1f} CPU s, {self.wall_s:6.1f} s, {self.peak_mb:5.0f} MB"


def measure(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Usage:
    started = time.monotonic()
    with (folder / "output.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | (environment or {}), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'output.log').read_text()[-3000:]}")
    return Usage(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


def _double(request: Request) -> str:
    answer = 2 * int(re.findall(r"What is (\d+) doubled", request.prompt)[0])
    # Each harness is answered in the form that it asked for.
    return json.dumps({"status": "solved", "answers": {"answer": answer}}) if "json" in request.prompt else str(answer)


def doubling_provider() -> Loopback:
    provider = Loopback()
    provider.respond = _double
    return provider


def new_project(folder: Path, provider: Loopback, items: int) -> Path:
    """With `problems.csv`, which is still to be frozen."""
    folder.mkdir()
    rows = "".join(f"q{n},What is {n} doubled?,{2 * n}\n" for n in range(1, items + 1))
    (folder / "problems.csv").write_text(f"id,problem,answer\n{rows}")
    (folder / "flawline.toml").write_text(provider.model(settings=f"concurrency = {CONNECTIONS}"))
    return folder


FREEZE = [FLAWLINE, "freeze", "twins", "--split", "own", "--from", "problems.csv"]
RUN = [FLAWLINE, "run", "twins", "--split", "own"]
