"""A benchmark's item as a task, and back."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from flawline.audit.tasks import Task
from flawline.records import Item

STATEMENT, KEY = "statement", "key"


def item_tasks(benchmark: str, items: Sequence[Item]) -> list[Task]:
    """The longest text of the inputs is the statement. `same_inputs` lists the items that a model cannot tell apart."""
    alike: dict[str, list[Item]] = {}
    for item in items:
        alike.setdefault(_wording(item), []).append(item)
    tasks = []
    for item in items:
        texts = {name: value for name, value in item.inputs.items() if isinstance(value, str)}
        field = max(texts, key=lambda name: len(texts[name]), default=None)
        files = {STATEMENT: texts[field] if field else "", KEY: json.dumps(item.key, indent=1, sort_keys=True)}
        rest = asdict(item) | {"inputs": {name: v for name, v in item.inputs.items() if name != field}, "key": None}
        same = {other.id: other.key for other in alike[_wording(item)][:10] if other is not item}
        tasks.append(
            Task(item.id, "item", files, {"benchmark": benchmark, "item": rest, "field": field, "same_inputs": same})
        )
    return tasks


def _wording(item: Item) -> str:
    return json.dumps({k: v.split() if isinstance(v, str) else v for k, v in item.inputs.items()}, sort_keys=True)


def item_of(task: Task) -> Item:
    rest, field = task.settings["item"], task.settings["field"]
    inputs = rest["inputs"] | ({field: task.files[STATEMENT]} if field else {})
    return Item(**rest | {"inputs": inputs, "key": json.loads(task.files[KEY])})
