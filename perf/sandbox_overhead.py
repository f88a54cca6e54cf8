"""What each backend adds to one execution: the same empty Python program inside it, and started directly.

Run: python perf/sandbox_overhead.py [RUNS]
Exits 1 if a backend's median overhead is 100 ms or more.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import time

from flawline.sandbox import Job, SandboxFault
from resources.sandbox.bubblewrap import Bubblewrap
from resources.sandbox.host import host_view
from resources.sandbox.landlock import Landlock

MOST_OVERHEAD_MS = 100
PROGRAM = ["-c", "pass"]
DATA = {"data/events.csv": b"1,2,3\n" * 20_000}


async def measure(kind: type[Bubblewrap | Landlock], runs: int) -> float:
    """The two take turns, so that a change in the machine's load falls on both."""
    sandbox, direct, confined = kind(host_view([]), 1), [], []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([sys.executable, *PROGRAM], check=True)
        middle = time.perf_counter()
        if not (await sandbox.run(Job(["python", *PROGRAM], DATA))).is_ok:
            raise SandboxFault("Python did not run")
        end = time.perf_counter()
        direct.append(1000 * (middle - start))
        confined.append(1000 * (end - middle))
    outside, inside = statistics.median(direct), statistics.median(confined)
    print(
        f"{kind.name:12} direct {outside:.0f} ms, inside {inside:.0f} ms, "
        f"overhead {inside - outside:.0f} ms, ratio {inside / outside:.1f}"
    )
    return inside - outside


def main() -> int:
    runs, overheads = int(sys.argv[1]) if sys.argv[1:] else 100, []
    for kind in (Bubblewrap, Landlock):
        try:
            overheads.append(asyncio.run(measure(kind, runs)))
        except SandboxFault as fault:
            print(f"{kind.name:12} not measured: {fault}")
    print(f"Medians of {runs} runs, at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    return int(not overheads or max(overheads) >= MOST_OVERHEAD_MS)


if __name__ == "__main__":
    sys.exit(main())
