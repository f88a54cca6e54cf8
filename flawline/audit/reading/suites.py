"""The tasks at a path, whatever their layout."""

from pathlib import Path

from flawline.audit.items.tasks import item_tasks
from flawline.audit.reading.function_files import function_tasks, read_records
from flawline.audit.reading.task_folders import MAX_SUITE_DEPTH, read_task_folder, task_folders
from flawline.audit.tasks import Task
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark

_TABLES = (".csv", ".tsv", ".xlsx")
_FUNCTION_FIELDS = {"task_id", "entry_point", "canonical_solution", "test_list"}


def suite_name(path: Path) -> str:
    path = path.resolve()
    return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def read_suite(path: Path) -> list[Task]:
    if not path.exists():
        raise RefusedInput(f"{path}: there is no such file or folder.")
    if path.is_dir():
        path = path.resolve()
        tasks = [
            read_task_folder(folder, folder.name if folder == path else folder.relative_to(path).as_posix())
            for folder in task_folders(path)
        ]
        if not tasks:
            raise RefusedInput(
                f"{path}: no task was found within {MAX_SUITE_DEPTH} levels. "
                "A task is a folder with task.toml or task.yaml."
            )
        return tasks
    if path.suffix.lower() not in _TABLES:
        records = read_records(path)
        if not records:
            raise RefusedInput(f"{path}: the file holds no task.")
        if any(record.keys() & _FUNCTION_FIELDS for _, record in records):
            return list(function_tasks(path, records))
    return item_tasks("twins", find_benchmark("twins").read_items(path).items)
