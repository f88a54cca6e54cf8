"""Times the report for many models on many items: cold, unchanged, and after one more night.

    python perf/report_size.py [--models 14] [--items 2000] [--folder PATH]

The replies are synthetic: about 2,000 characters each, with twelve formulas that no other reply has.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from assets.evaluation import items
from assets.evaluation.stages import STAGES
from assets.evaluation.state import PartitionState
from assets.publishing.contents import refresh_warehouse
from assets.publishing.site import write_report
from assets.tables.builder import build_outdated
from flawline.records import Completion, ImportedCollection
from pipelines.operations.imported_replies import store_import
from resources.calls import Caller
from resources.project import Project
from schemas.names import Partition
from schemas.options.freeze import FreezeOptions

SPLIT = Partition("twins", "large")
MOST_SECONDS, MOST_BYTES = 30, 2_000_000
FILLER = "The beam is prismatic and stays elastic, and its own weight is neglected throughout. "


def freeze(project: Project, count: int) -> None:
    rows = ["id,problem,answer,pair,flawed"]
    for n in range(1, count // 2 + 1):
        problem = f"{FILLER * 12}What is ${n}$ doubled?"
        rows += [f'v{n},"{problem}",{2 * n},p{n},no', f'f{n},"{problem} It is odd.",,p{n},yes']
    (project.folder / "problems.csv").write_text("\n".join(rows))
    project.tables.commit(
        "items", SPLIT, [items.freeze_items(Caller(project), SPLIT, FreezeOptions(path="problems.csv"))]
    )


def add_run(project: Project, model: int, round: str) -> None:
    rng, replies = random.Random(f"{model} {round}"), {}
    for item in project.splits.items(*SPLIT[:2]):
        is_right, is_flawed = rng.random() < 0.4 + 0.035 * model, item.id.startswith("f")
        answer = {"status": "solved", "answers": {"answer": int(item.id[1:]) * (2 if is_right else -2)}}
        working = "".join(
            rf"{FILLER}\[ M_{n} = \frac{{w L^2}}{{8}} = {rng.random():.6f}\,\text{{kN}} \]" for n in range(12)
        )
        final = json.dumps({"status": "cannot_solve"} if is_flawed and is_right else answer)
        replies[item.id] = Completion("ok", f"{working}\n```json\n{final}\n```", cost_usd=0.01)
    partition = Partition(*SPLIT[:2], f"import/model-{model}")
    imported = ImportedCollection(partition.model, "unwarned", round, replies)
    store_import(project, partition.collection("unwarned", round), imported, print)
    for stage in STAGES:
        project.tables.commit(stage.name, partition, build_outdated(stage, PartitionState(project, partition)))


def peak_megabytes() -> float:
    """From Linux's /proc, because `getrusage` would count the parent's peak too."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text() if status.exists() else "")
    return int(found[1]) / 1024 if found else float("nan")


def time_report(folder: Path, title: str) -> float:
    """In a process of its own, so that imports and memory count."""
    refresh_warehouse(Project(folder))
    start = time.perf_counter()
    command = [sys.executable, __file__, "--build", "--folder", str(folder)]
    cpu_s, peak_mb = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    wall_s = time.perf_counter() - start
    print(f"{title:<16}{cpu_s:6.1f} CPU s{wall_s:7.1f} s{peak_mb:7.0f} MB", flush=True)
    return wall_s


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=14)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--folder", type=Path, help="Keep the project here. It must not exist yet.")
    parser.add_argument("--build", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.build:
        write_report(Project(options.folder))
        print(json.dumps([time.process_time(), peak_megabytes()]))
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(options.folder or Path(scratch, "project"))
        project.folder.mkdir()
        freeze(project, options.items)
        for model in range(options.models):
            add_run(project, model, "1")
        cold_s = time_report(project.folder, "cold")
        time_report(project.folder, "unchanged")
        add_run(project, 0, "nightly-2026-01-01")
        time_report(project.folder, "one more night")
        size, whole = project.report.stat().st_size, sum(f.stat().st_size for f in project.report.parent.rglob("*.*"))
        print(f"index.html {size / 1e6:.2f} MB, the site {whole / 1e6:.0f} MB")
    return 0 if cold_s < MOST_SECONDS and size < MOST_BYTES else 1


if __name__ == "__main__":
    sys.exit(main())
