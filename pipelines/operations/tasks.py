"""Writes a working folder for each task, for an agent that works outside Flawline."""

from pathlib import Path

from assets.evaluation.items import ensure_items
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from resources.project import Project
from schemas.names import Partition, check_name


def write_tasks(project: Project, name: str, folder: Path, split_name: str) -> int:
    """Returns the number of tasks."""
    benchmark = find_benchmark(name)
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
    return len(items)


def _write(folder: Path, place: Path, text: str) -> None:
    # The split may have come in a colleague's bundle.
    if place.is_absolute() or ".." in place.parts:
        raise RefusedInput(f"The split names the file {place}, which lies outside {folder}.")
    (folder / place).parent.mkdir(parents=True, exist_ok=True)
    (folder / place).write_bytes(text.encode())
