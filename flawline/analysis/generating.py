"""Items from tasks. Each has a random stream of its own, named by its split and its id."""

import math
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

from numpy.random import RandomState

from flawline.analysis.diagnosis import indistinct_mistakes
from flawline.analysis.items import DATA_FOLDER, RESULT, Brief, Key, KnownMistake, Values
from flawline.analysis.reference import script_of, source_of, values_from
from flawline.analysis.task import Instance, Task
from flawline.analysis.tasks.catalogue import TASKS
from flawline.analysis.values import agree
from flawline.digests import digest
from flawline.errors import RefusedInput
from flawline.prompts import fill, load_template
from flawline.records import Dataset, Item

GENERATOR_VERSION = "1"
MAX_SIZE = 1_400
_MOST_DRAWS = 500
_SMOKE = ("t1-missing-audit", "t3-invariant-mass", "t5-low-stats")
_SIMULATED = "The events are simulated."
_EVAL = 5 * list(TASKS.values())
_BUILTIN = {"smoke": [TASKS[name] for name in _SMOKE], "tune": 2 * list(TASKS.values()), "eval": _EVAL}


def builtin_split(split: str) -> Dataset:
    return Dataset(_generate(split, _BUILTIN[split]), "built in", generator_version=GENERATOR_VERSION)


def seeded_split(seed: int, size: int | None) -> Dataset:
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"--size must lie between 1 and {MAX_SIZE:,}, but is {size}.")
    tasks = list(islice(cycle(_EVAL), size or len(_EVAL)))
    return Dataset(_generate(f"s{seed}", tasks), "generated", seed, GENERATOR_VERSION)


def _generate(tag: str, tasks: Sequence[Task]) -> list[Item]:
    return [draw_item(task, f"{task.id}-{tag}-{place // len(TASKS) + 1:02d}") for place, task in enumerate(tasks)]


def draw_item(task: Task, name: str) -> Item:
    """Drawn until the trap bites, and each mistake can be told from the truth and from the others."""
    # RandomState, because numpy promises that its streams never change.
    random = RandomState(list(bytes.fromhex(digest(name))))
    for _ in range(_MOST_DRAWS):
        instance = task.draw(random)
        brief = brief_for(task, instance, _SIMULATED)
        if task.is_telling(_values(task, source_of(task), instance, brief.files)):
            key = key_for(task, instance, brief)
            if not indistinct_mistakes(key):
                return make_item(name, brief, key)
    raise RuntimeError(f"{name}: none of {_MOST_DRAWS} draws tells the mistakes apart")


def make_item(name: str, brief: Brief, key: Key) -> Item:
    return Item(name, key.task, name, key.task, brief.model_dump(mode="json"), key.model_dump(mode="json"))


def brief_for(task: Task, instance: Instance, origin: str) -> Brief:
    words = {name: str(value) for name, value in instance.given.items()}
    words |= {"origin": origin, "muon_columns": load_template("flawline.analysis", "muon_columns")}
    words["spectrum_model"] = fill(load_template("flawline.analysis", "spectrum_model"), words)
    files = {
        f"{DATA_FOLDER}/{name}": table.to_csv(index=False, lineterminator="\n") for name, table in instance.data.items()
    }
    return Brief(
        instruction=fill(task.text("instruction.txt"), words).strip(),
        data_card=fill(task.text("data_card.txt"), words).strip(),
        files=files | {name: fill(task.text(source), words) for name, source in task.supplied.items()},
        tables=task.tables,
        figure=task.figure,
    )


def key_for(task: Task, instance: Instance, brief: Brief) -> Key:
    source = source_of(task)
    expected, mistakes = _values(task, source, instance, brief.files), {}
    for name, mistake in task.mistakes.items():
        values = _values(task, mistake.made_in(source), instance, brief.files)
        mistakes[name] = KnownMistake(
            label=mistake.label,
            description=mistake.description,
            changed={check: value for check, value in values.items() if value != expected[check]},
            omitted=tuple(check for check in expected if check not in values),
        )
    thinned = _values(task, source, instance, brief.thinned_files())
    return Key(
        task=task.id,
        tier=task.tier,
        traps=tuple(task.traps),
        checks=tuple(task.checks),
        expected=expected,
        mistakes=mistakes,
        data_dependent=tuple(c.name for c in task.checks if c.file == RESULT and not agree(thinned, expected, c, 4)),
        reference=script_of(task, instance.given),
        given=instance.given,
        truth=instance.truth,
    )


def _values(task: Task, source: str, instance: Instance, files: dict[str, str]) -> Values:
    """To two digits more than the tolerance needs, so that a split's hash does not hang on the machine's last bit."""
    values = values_from(source, instance.given, files, task.checks)
    digits = {check.name: 3 + math.ceil(-math.log10(check.relative)) for check in task.checks}
    return {name: _rounded(value, digits[name]) for name, value in values.items()}


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(inner, digits) for name, inner in value.items()}
    if isinstance(value, list):
        return [_rounded(inner, digits) for inner in value]
    return float(f"{value:.{digits}g}") + 0.0 if isinstance(value, float) else value
