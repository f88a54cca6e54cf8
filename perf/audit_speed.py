"""Times `flawline audit` on whole suites, each in a fresh project and then again unchanged.

Run, on a quiet machine: python perf/audit_speed.py PATH...
The yardstick, from the same run, is one start of Python for each saved run: the least that a harness with a process a
run could take. CPU seconds are the whole machine's, since those of a sandbox's processes are not passed up to us.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FLAWLINE = str(Path(sys.executable).with_name("flawline"))


def busy_s() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def timed(command: list[str], folder: str) -> tuple[float, float, str]:
    started, busy = time.monotonic(), busy_s()
    printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.monotonic() - started, busy_s() - busy, printed


def main() -> None:
    for path in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "flawline.toml").write_text('[sandbox]\nbackend = "bubblewrap"\n')
            audit = [FLAWLINE, "audit", str(Path(path).resolve())]
            wall_s, cpu_s, printed = timed(audit, folder)
            again_s = timed(audit, folder)[0]
            runs = json.loads(timed([FLAWLINE, "sql", "SELECT count(*) AS n FROM audit_runs", "--json"], folder)[2])[0][
                "n"
            ]
            start_s = min(timed([sys.executable, "-c", "import typing, random"], folder)[0] for _ in range(20))
        print(printed)
        print(f"{path}: {wall_s:.0f} s, {cpu_s:.0f} CPU s on {os.cpu_count()} cores; unchanged, {again_s:.1f} s.")
        print(f"{runs} runs, at {cpu_s / runs / start_s:.2f} times the cost of starting Python for each.")


if __name__ == "__main__":
    main()
