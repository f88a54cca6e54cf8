"""Writes a project's review sheet, and stores what comes back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assets.publishing.evaluations import current_splits, read_splits
from flawline.errors import RefusedInput, suggest
from flawline.review.agreement import agreement_of, reviews_of
from flawline.review.correcting import Correction
from flawline.review.sheet import Entry, pool_of, read_sheet, sample, sheet_bytes
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.progress import Log
from resources.project import Project
from resources.storage.corrections import Corrections
from resources.storage.files import write_atomically
from schemas.names import MAX_NAME_LENGTH, Partition


def write_sheet(
    project: Project, path: Path, benchmarks: Sequence[str], split: str | None, size: int, seed: int
) -> tuple[dict[str, Entry], int]:
    """Returns its rows, and the number of judged replies that they were drawn from."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise RefusedInput(f"{path}: the sheet's name must end in .csv or .xlsx.")
    if path.exists():
        raise RefusedInput(f"{path}: this exists, and may hold someone's verdicts. Choose another name with --out.")
    splits = current_splits(project, benchmarks)
    if split and split not in (known := {each.split for each in splits}):
        raise RefusedInput(f"There is no split {split!r}.{suggest(split, known)}")
    pool = pool_of(
        [
            replace(each, evaluations=[evaluation for evaluation in each.evaluations if not evaluation.stale])
            for each in splits
            if split in (None, each.split)
        ]
    )
    if not pool:
        raise RefusedInput("No current reply has been judged. Set [judges] in flawline.toml, and repeat the run.")
    rows = sample(pool, size, seed)
    write_atomically(path, sheet_bytes(rows, is_workbook=path.suffix.lower() == ".xlsx"))
    return rows, len({entry.reply for entry in pool.values()})


def store_sheet(project: Project, path: Path, by: str) -> tuple[int, list[Partition]]:
    """Returns the number of verdicts in it, and their splits."""
    by = " ".join(by.split())
    if not by or not by.isprintable() or len(by) > MAX_NAME_LENGTH:
        raise RefusedInput(f"--by needs the reviewer's name, of at most {MAX_NAME_LENGTH} printable characters.")
    pool = pool_of(current_splits(project))
    corrections = read_sheet(path, pool, by)
    by_split: dict[Partition, list[Correction]] = defaultdict(list)
    for name, correction in corrections.items():
        for split in sorted(pool[name].splits):
            by_split[Partition(pool[name].benchmark, split)].append(correction)
    for partition, own in by_split.items():
        Corrections(project.data, partition).add(own)
    return len(corrections), list(by_split)


@dataclass(frozen=True)
class Reviewed:
    """`agreements` say how far each reviewer and the judges agree, for each split."""

    verdicts: int
    agreements: list[str]
    is_complete: bool


def finish_review(project: Project, path: Path, by: str, log: Log) -> Reviewed:
    """Stores a sheet's verdicts, and scores again with them."""
    verdicts, partitions = store_sheet(project, path, by)
    with Launcher(project, log) as launcher:
        is_rebuilt = publish(launcher)
    agreements = []
    for split in read_splits(project):
        partition = Partition(split.benchmark.name, split.split)
        if partition in partitions:
            reviews = [review for each in split.evaluations for case in each.cases for review in reviews_of(case)]
            found = agreement_of([(each.by, each.judges_said, each.verdict) for each in reviews])
            agreements += [f"{partition}: {agreement}" for agreement in found]
    return Reviewed(verdicts, agreements, is_rebuilt)
