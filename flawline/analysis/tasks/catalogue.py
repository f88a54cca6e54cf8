"""Every task, by its id, in the order of the tiers."""

from importlib import import_module
from pathlib import Path

from flawline.analysis.task import Task

_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/reference.py"))
TASKS: dict[str, Task] = {
    task.id: task for task in (import_module(f"{__package__}.{folder}").TASK for folder in _FOLDERS)
}
