"""Items from the hard tasks. The key is what the simulation put in; the reference only sets the tolerance."""

from collections.abc import Collection, Iterator
from importlib.resources import files
from itertools import combinations

import numpy as np
from numpy.random import RandomState

from flawline.analysis._hard.catalogue import HARD_TASKS
from flawline.analysis._hard.judging import HARD_TIER, TOLERANCE_SIGMAS, UNCERTAINTY_FACTOR, is_told_from_truth
from flawline.analysis._hard.task import SIGNAL, Experiment, HardTask
from flawline.analysis.generating import make_item
from flawline.analysis.items import DATA_FOLDER, Brief, Check, Key, KnownMistake, Values
from flawline.analysis.reference import _analyser
from flawline.analysis.tasks.common import VERDICT_AT_3_SIGMA
from flawline.digests import digest
from flawline.errors import RefusedInput
from flawline.records import Dataset, Item

GENERATOR_VERSION = "hard-1"
SIZE, MAX_SIZE = 4 * len(HARD_TASKS), 320
_MOST_DRAWS = 200
_LARGEST_FLUCTUATION = 0.25
"""Of the tolerance. Sound methods differ among themselves, and the rest is left to them."""
_NO_EXCESS, _EXCESS = (-40.0, 3.0), (3.0, 1000.0)
_CLEARLY_NONE, _CLEARLY_ONE = 2.0, 5.0


def builtin_hard() -> Dataset:
    return Dataset(_generate("hard", SIZE), "built in", generator_version=GENERATOR_VERSION)


def seeded_hard(seed: int, size: int | None) -> Dataset:
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"With --hard, --size must lie between 1 and {MAX_SIZE}, but is {size}.")
    return Dataset(_generate(f"s{seed}", size or SIZE), "generated", seed, GENERATOR_VERSION)


def _generate(tag: str, size: int) -> list[Item]:
    """Each task starts its line-up at another place, so that an item's number says nothing of its traps."""
    tasks, items = list(HARD_TASKS.values()), []
    for place in range(size):
        turn, task = place // len(tasks), tasks[place % len(tasks)]
        start = int(digest([tag, task.id])[:8], 16)
        contents = task.line_up[(start + turn) % len(task.line_up)]
        items.append(draw_hard_item(task, f"{task.id}-{tag}-{turn + 1:02d}", contents))
    return items


def draw_hard_item(task: HardTask, name: str, contents: Collection[str]) -> Item:
    """Drawn until chance has left the data near the truth, and overlooking any of the traps leads well away from it."""
    random = RandomState(list(bytes.fromhex(digest(name))))
    for _ in range(_MOST_DRAWS):
        experiment = task.simulate(random, contents)
        key = _key(task, experiment, contents)
        if key is not None:
            return make_item(name, _brief(task, experiment), key)
    raise RuntimeError(f"{name}: none of {_MOST_DRAWS} draws tells a sound analysis from a blind one")


def _brief(task: HardTask, experiment: Experiment) -> Brief:
    origin = files(__package__).joinpath("origin.txt").read_text(encoding="utf-8").strip()
    return Brief(
        instruction=task.text("instruction.txt").strip(),
        data_card=f"{origin}\n{task.text('data_card.txt').strip()}",
        files={
            f"{DATA_FOLDER}/{name}": table.to_csv(index=False, lineterminator="\n")
            for name, table in experiment.tables.items()
        },
    )


def _key(task: HardTask, experiment: Experiment, contents: Collection[str]) -> Key | None:
    sound, truth = result_of(task, experiment), _rounded(experiment.truth, 7)
    checks, expected = _checks(task, sound, truth, has_signal=SIGNAL in contents)
    if not abs(sound[task.quantity] - truth) <= _LARGEST_FLUCTUATION * checks[0].absolute:
        return None
    if task.is_search and not (
        sound["significance"] > _CLEARLY_ONE if SIGNAL in contents else sound["significance"] < _CLEARLY_NONE
    ):
        return None
    traps, mistakes = [each for each in contents if each != SIGNAL], {}
    for overlooked in _subsets(list(task.oversights)):
        blind = result_of(task, experiment, overlooked)
        # In steps that are coarse beside the last bit of a fit, so that the split's hash is the same on every machine.
        step = checks[0].absolute / 20
        changed = {task.quantity: _rounded(truth + step * round((blind[task.quantity] - truth) / step), 7)}
        mistakes["+".join(overlooked)] = KnownMistake(
            label=task.oversights[overlooked[0]].label,
            description=" and ".join(task.oversights[trap].description for trap in overlooked),
            changed=changed | ({"verdict": blind["verdict"]} if task.is_search else {}),
        )
    key = Key(
        task=task.id,
        tier=HARD_TIER,
        traps=tuple(f"trap_{trap}" for trap in traps),
        checks=checks,
        expected=expected,
        mistakes={},
        data_dependent=(task.quantity, checks[1].name),
        reference=task.script(),
        given={},
        truth={task.quantity: truth},
    )
    # An oversight can matter without its own trap: sidebands fail wherever the background is shaped.
    telling = {name: mistake for name, mistake in mistakes.items() if is_told_from_truth(mistake, key)}
    own = ["+".join(overlooked) for overlooked in _subsets([trap for trap in task.oversights if trap in traps])]
    if not set(own) <= telling.keys():
        return None
    others = [name for name in task.oversights if name in telling]
    return key.model_copy(update={"mistakes": {name: telling[name] for name in (*own, *others)}})


def _checks(task: HardTask, sound: Values, truth: float, has_signal: bool) -> tuple[tuple[Check, ...], Values]:
    """The quantity's check is the first. The second is its uncertainty's, or else the significance's."""
    expected: Values = {task.quantity: truth}
    others = []
    if task.fixed_tolerance is None:
        name = f"{task.quantity}_error"
        sigma = expected[name] = _rounded(sound[name], 2)
        tolerance = TOLERANCE_SIGMAS * sigma
        bounds = (_rounded(sigma / UNCERTAINTY_FACTOR, 2), _rounded(sigma * UNCERTAINTY_FACTOR, 3))
        others.append(Check(name=name, declares=("wrong_uncertainty",), bounds=bounds))
    else:
        tolerance = task.fixed_tolerance * truth
    if task.is_search:
        expected["significance"] = _rounded(round(sound["significance"], 1), 3)
        expected["verdict"] = sound["verdict"]
        bounds = _EXCESS if has_signal else _NO_EXCESS
        others += [Check(name="significance", declares=("statistical_misuse",), bounds=bounds), *VERDICT_AT_3_SIGMA]
    measured = Check(name=task.quantity, declares=("effect_overlooked",), relative=0, absolute=_rounded(tolerance, 3))
    return (measured, *others), expected


def result_of(task: HardTask, experiment: Experiment, blind_to: Collection[str] = ()) -> Values:
    with np.errstate(all="ignore"):
        result: Values = _analyser(task.source(blind_to))(lambda name: experiment.tables[name].copy())
    return result


def _subsets(traps: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(traps) + 1):
        yield from combinations(traps, size)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}") + 0.0
