"""How a run grows with the number of items, and a night with the number of nights before it.

./flawline.sh exec python perf/scaling.py items|nights [FOLDER]
FOLDER keeps the projects, for profiling.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from measuring import FREEZE, RUN, doubling_provider, measure, new_project

from assets.nightly.assessment import assess_night
from assets.publishing.contents import refresh_warehouse
from assets.publishing.site import write_report
from pipelines.instance.launcher import Launcher
from resources.project import Project
from schemas.names import Partition
from schemas.options.run import RunOptions
from tests.support.loopback import Loopback

NIGHTS, ITEMS = 60, 2000


def items(temporary: Path) -> None:
    provider, usages = doubling_provider(), []
    for count in (ITEMS, 10 * ITEMS):
        folder = new_project(temporary / str(count), provider, count)
        measure(FREEZE, folder)
        usages.append(measure(RUN, folder))
        print(f"{count:6} items {usages[-1]}", flush=True)
    print(f"Ten times the items take {usages[1].cpu_s / usages[0].cpu_s:.1f} times the CPU time")


def _night(folder: Path, provider: Loopback, night: int) -> None:
    provider.requests.clear()
    round = f"nightly-{date(2026, 1, 1) + timedelta(days=night - 1)}"
    with Launcher(Project(folder)) as launcher:
        launcher.evaluate(Partition("twins", "own", "m"), RunOptions(round=round))
    assess_night(Project(folder), round)
    if len(provider.requests) != ITEMS:
        raise SystemExit(f"Night {night} made {len(provider.requests)} calls, not {ITEMS}")


def _cpu_s(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def nights(temporary: Path) -> None:
    """Two projects get their histories first, so that the two timed nights run one after the other."""
    provider, folders, cpu = doubling_provider(), {}, {}
    for last in (2, NIGHTS):
        folder = folders[last] = new_project(temporary / str(last), provider, ITEMS)
        with (folder / "flawline.toml").open("a") as settings:
            settings.write('[nightly]\nsplit = "own"\n')
        measure(FREEZE, folder)
        for night in range(1, last):
            _night(folder, provider, night)
        refresh_warehouse(Project(folder))
        write_report(Project(folder))
    for last, folder in folders.items():
        cpu[last] = _cpu_s(_night, folder, provider, last)
        warehouse, report = (_cpu_s(step, Project(folder)) for step in (refresh_warehouse, write_report))
        print(f"Night {last}: {cpu[last]:.1f} CPU s, then warehouse {warehouse:.1f} and report {report:.1f}")
    print(f"Night {NIGHTS} takes {cpu[NIGHTS] / cpu[2]:.2f} times night 2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"items": items, "nights": nights}[sys.argv[1]](Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
