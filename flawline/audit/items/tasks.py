"""A benchmark's item as a task, and back. Its texts become the task's files, so that their lines can be quoted."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from flawline.audit.tasks import Task
from flawline.digests import digest
from flawline.records import Item

KEY = "key"
_FILES = "files"
_MOST_LOOKALIKES = 10


def item_tasks(benchmark: str, items: Sequence[Item]) -> list[Task]:
    """`same_inputs` holds the keys of the items that a model cannot tell from this one."""
    wordings = {
        item.id: digest({k: v.split() if isinstance(v, str) else v for k, v in item.inputs.items()}) for item in items
    }
    alike: dict[str, list[Item]] = {}
    for item in items:
        alike.setdefault(wordings[item.id], []).append(item)
    return [_task(benchmark, item, alike[wordings[item.id]][:_MOST_LOOKALIKES]) for item in items]


def _task(benchmark: str, item: Item, alike: Sequence[Item]) -> Task:
    texts = {name: value for name, value in item.inputs.items() if isinstance(value, str) and name != KEY}
    rest = {name: value for name, value in item.inputs.items() if name not in texts}
    given = rest.get(_FILES)
    files = texts | {KEY: json.dumps(item.key, indent=1, sort_keys=True)}
    if isinstance(given, dict) and all(isinstance(text, str) for text in given.values()):
        files |= {f"{_FILES}/{name}": text for name, text in given.items()}
        rest[_FILES] = {}
    same = {other.id: other.key for other in alike if other is not item}
    stripped = asdict(Item(item.id, item.kind, item.group, item.stratum, rest, {}))
    return Task(item.id, "item", files, {"benchmark": benchmark, "item": stripped, "same_inputs": same})


def item_of(task: Task) -> Item:
    stripped, prefix = task.settings["item"], f"{_FILES}/"
    inputs = stripped["inputs"] | {
        name: text for name, text in task.files.items() if name != KEY and not name.startswith(prefix)
    }
    if given := {name.removeprefix(prefix): text for name, text in task.files.items() if name.startswith(prefix)}:
        inputs[_FILES] = given
    return Item(**stripped | {"inputs": inputs, "key": json.loads(task.files[KEY])})
