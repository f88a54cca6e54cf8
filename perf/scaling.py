"""How a run grows with the number of items, and a night with the number of nights before it.

./flawline.sh exec python perf/scaling.py items|nights
"""

import sys
import tempfile
import time
from pathlib import Path

from measuring import FREEZE, RUN, doubling_provider, measure, new_project

from assets.drift import assess_night
from assets.report import write_report
from assets.warehouse import refresh_warehouse
from pipelines.launcher import Launcher
from resources.project import Project
from schemas.names import Partition
from schemas.run_options import RunOptions

NIGHTS, ITEMS = 60, 2000


def items(temporary: Path) -> None:
    provider, usages = doubling_provider(), []
    for count in (ITEMS, 10 * ITEMS):
        folder = new_project(temporary / str(count), provider, count)
        measure(FREEZE, folder)
        usages.append(measure(RUN, folder))
        print(f"{count:6} items {usages[-1]}", flush=True)
    print(f"Ten times the items take {usages[1].cpu_s / usages[0].cpu_s:.1f} times the CPU time")


def nights(temporary: Path) -> None:
    """Nights 1, 2 and 60 ask the model. Unless --all is given, those between run offline, and get no replies."""
    folder = new_project(temporary / "project", doubling_provider(), ITEMS)
    with (folder / "flawline.toml").open("a") as settings:
        settings.write('[nightly]\nsplit = "own"\n')
    measure(FREEZE, folder)
    cpu = {}
    with Launcher(Project(folder)) as launcher:
        for night in range(1, NIGHTS + 1):
            round, started = f"nightly-{night:02}", time.process_time()
            options = RunOptions(round=round, offline="--all" not in sys.argv and 2 < night < NIGHTS)
            launcher.evaluate(Partition("twins", "own", "m"), options)
            if night in (1, 2, NIGHTS):
                assess_night(Project(folder), round)
                cpu[night] = time.process_time() - started
                print(f"Night {night}: {cpu[night]:.1f} CPU s", flush=True)
                for step in (refresh_warehouse, write_report):
                    started = time.process_time()
                    step(Project(folder))
                    print(f"  {step.__name__}: {time.process_time() - started:.1f} CPU s", flush=True)
    print(f"Night {NIGHTS} takes {cpu[NIGHTS] / cpu[2]:.2f} times night 2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"items": items, "nights": nights}[sys.argv[1]](Path(scratch))
