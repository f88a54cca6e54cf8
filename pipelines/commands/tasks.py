"""`flawline tasks`."""

from pathlib import Path

from assets.items import ensure_items
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from resources.project import Project
from schemas.names import Partition, check_name


def write_tasks(name: str, folder: Path, split_name: str) -> int:
    project, benchmark = Project.from_environment(), find_benchmark(name)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise RefusedInput(f"{folder} is there already. Name a new or an empty folder.")
        ensure_items(project, Partition(name, check_name("split", split_name)))
        items = project.splits.items(name, split_name)
        for item in items:
            for file, text in benchmark.task_files(item.inputs).items():
                _write(folder, Path(item.id, file), text)
    except OSError as error:
        raise RefusedInput(f"{error.filename or folder}: {error.strerror}.") from None
    print(f"{folder}: a folder for each of {len(items)} tasks, with no key. When the agent has worked in them:")
    print(f"  flawline import {name} {folder} --split {split_name} --model NAME")
    return 0


def _write(folder: Path, place: Path, text: str) -> None:
    # The split may have come in a colleague's bundle.
    if place.is_absolute() or ".." in place.parts:
        raise RefusedInput(f"The split names the file {place}, which lies outside {folder}.")
    (folder / place).parent.mkdir(parents=True, exist_ok=True)
    (folder / place).write_bytes(text.encode())
