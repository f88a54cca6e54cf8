"""Every hard task, by its id."""

from importlib import import_module
from pathlib import Path

from flawline.analysis._hard.task import HardTask

_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("tasks/*/reference.py"))
HARD_TASKS: dict[str, HardTask] = {
    task.id: task for task in (import_module(f"{__package__}.tasks.{folder}").TASK for folder in _FOLDERS)
}
