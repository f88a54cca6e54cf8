"""Splits of generated problems.

Each Tier 2 problem, and each Tier 1 pool, has a random stream of its own, named after its split.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any, Literal

from flawline.errors import RefusedInput
from flawline.mechanics.families import FAMILIES, TIER_1, TIER_2
from flawline.mechanics.family import Family
from flawline.mechanics.gates import Accepted, AcceptedPair, certify, draw_pair, draw_problem
from flawline.mechanics.hardness import hardest
from flawline.mechanics.worked.critique import Critique, implant_error
from flawline.mechanics.worked.family import WorkedFamily
from flawline.records import Dataset, Item
from flawline.twins.keys import critique_items, pair_items, solve_items
from flawline.twins.problems import link_twins

GENERATOR_VERSION = "2"
MAX_SIZE = 20_000

Shape = Literal["solve", "pair", "critique"]
Slot = tuple[Family[Any], Shape]


def _slots(families: Sequence[Family[Any]], shape: Shape, count: int, first: int = 0) -> list[Slot]:
    return [(family, shape) for family in islice(cycle(families), first, first + count)]


def _mixed(*parts: list[Slot]) -> list[Slot]:
    """So that any prefix has its share of each part."""
    placed = [
        ((n + rank / len(parts)) / len(part), slot) for rank, part in enumerate(parts) for n, slot in enumerate(part)
    ]
    return [slot for _, slot in sorted(placed, key=lambda entry: entry[0])]


def _make_up(tier_2: tuple[int, int], tier_1: tuple[int, int, int]) -> list[Slot]:
    """From the numbers of problems, of pairs and, in Tier 1, of critique pairs. The families take turns."""
    return _mixed(
        _slots(TIER_2, "pair", tier_2[1]),
        _slots(TIER_2, "solve", tier_2[0], first=1),
        _slots(TIER_1, "solve", tier_1[0], first=3),
        _slots(TIER_1, "pair", tier_1[1]),
        _slots(TIER_1, "critique", tier_1[2], first=6),
    )


_EVAL = _make_up((25, 30), (52, 20, 21))
_SMOKE: list[Slot] = [
    (FAMILIES["T02"], "pair"),
    (FAMILIES["T04"], "solve"),
    (FAMILIES["F13"], "solve"),
    (FAMILIES["F07"], "pair"),
    (FAMILIES["F11"], "critique"),
]
_BUILTIN = {"smoke": _SMOKE, "tune": _make_up((10, 10), (13, 7, 7)), "eval": _EVAL}


def builtin_split(split: str) -> Dataset:
    return Dataset(_generate(split, _BUILTIN[split]), "built in", generator_version=GENERATOR_VERSION)


def seeded_split(seed: int, size: int | None, families: Sequence[str] = ()) -> Dataset:
    """With `families`, their part of the make-up of `eval`."""
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise RefusedInput(f"--size must lie between 1 and {MAX_SIZE:,}, but is {size}.")
    make_up = [(family, shape) for family, shape in _EVAL if not families or family.name in families]
    slots = make_up if size is None else list(_slots_for(size, make_up))
    source = f"generated, of {', '.join(families)}" if families else "generated"
    return Dataset(_generate(f"s{seed}", slots), source, seed, GENERATOR_VERSION)


def _slots_for(size: int, make_up: Sequence[Slot]) -> Iterator[Slot]:
    """The make-up, over and over. Where one item is left, it is not a pair."""
    for family, shape in cycle(make_up):
        if size == 0:
            return
        shape = shape if size > 1 else "solve"
        size -= 1 if shape == "solve" else 2
        yield family, shape


def _generate(tag: str, slots: Sequence[Slot]) -> list[Item]:
    groups = {
        (family, shape): _groups(family, shape, f"{family.name}-{tag}-{shape}", count)
        for (family, shape), count in Counter(slots).items()
    }
    return link_twins([item for slot in slots for item in next(groups[slot])])


def _groups(family: Family[Any], shape: Shape, stem: str, count: int) -> Iterator[list[Item]]:
    names = [f"{stem}{number:02d}" for number in range(1, count + 1)]
    if not isinstance(family, WorkedFamily):
        if shape == "pair":
            return (pair_items(family, name, draw_pair(family, Random(name))) for name in names)
        return (solve_items(family, name, draw_problem(family, Random(name))) for name in names)
    random = Random(stem)

    def with_twin(accepted: Accepted) -> AcceptedPair:
        twins = family.twins(accepted.given, random)
        return AcceptedPair(accepted, twins, certify(family, twins.flawed))

    def with_error(accepted: Accepted) -> tuple[Accepted, Critique]:
        return accepted, implant_error(family, accepted, random)

    if shape == "pair":
        return map(partial(pair_items, family), names, hardest(family, random, count, with_twin))
    if shape == "critique":
        chosen = hardest(family, random, count, with_error)
        return (critique_items(family, name, *each) for name, each in zip(names, chosen, strict=True))
    return map(partial(solve_items, family), names, hardest(family, random, count, lambda accepted: accepted))
