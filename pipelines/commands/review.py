"""`flawline review`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from assets.publishing.evaluations import read_splits
from flawline.report.wording import counted
from flawline.review.agreement import agreement_of, reviews_of
from pipelines.cli.terminal import plain
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from pipelines.operations.review import store_sheet, write_sheet
from resources.project import Project


def start_review(path: Path, benchmarks: Sequence[str], split: str | None, size: int, seed: int) -> int:
    rows, judged = write_sheet(Project.from_environment(), path, benchmarks, split, size, seed)
    replies = len({entry.reply for entry in rows.values()})
    print(f"Sheet: {path}, with {counted(len(rows), 'row')} on {replies:,} of {judged:,} judged replies (seed {seed}).")
    print(f"Fill in the column verdict, then run: flawline review --read {shlex.quote(str(path))} --by NAME")
    return 0


def finish_review(path: Path, by: str) -> int:
    project = Project.from_environment()
    verdicts, partitions = store_sheet(project, path, by)
    print(plain(f"Stored {counted(verdicts, 'verdict')} by {by}."))
    with Launcher(project) as launcher:
        is_rebuilt = publish(project, launcher)
    for split in read_splits(project):
        if (split.benchmark.name, split.split, "") in partitions:
            reviews = [review for each in split.evaluations for case in each.cases for review in reviews_of(case)]
            for agreement in agreement_of([(each.by, each.judges_said, each.verdict) for each in reviews]):
                print(plain(f"{split.benchmark.name} {split.split}: {agreement}"))
    print(f"Report: {project.report}")
    return 0 if is_rebuilt else 1
