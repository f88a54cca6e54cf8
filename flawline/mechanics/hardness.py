"""Keeps the hardest tenth of a pool of problems. The score uses the mechanics alone, and no model's replies."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, TypeVar

from flawline.mechanics.family import Family, OutOfScope
from flawline.mechanics.gates import MAX_DRAWS, Accepted, Rejected, confirm, screen

POOL_FACTOR = 10

Built = TypeVar("Built")


def hardness(accepted: Accepted) -> float:
    """The sum of three terms from 0 to 1: how far the shortcuts miss, how close a category is, and sensitivity."""
    misses = [min(error, 1.0) for error in accepted.shortcut_errors]
    closeness = max(0.0, 1 - accepted.decision_margin)
    sensitivity = min(1.0, math.log10(max(accepted.condition_number, 1.0)))
    # Rounded, so that the order does not depend on a machine's last digits.
    return round(sum(misses) / len(misses) + closeness + sensitivity, 4)


def draw_pool(family: Family[Any], random: Random, size: int) -> list[Accepted]:
    """Problems that have passed every gate but method B's, the hardest first."""
    pool: list[Accepted] = []
    for _ in range(MAX_DRAWS * size):
        with suppress(OutOfScope, Rejected):
            pool.append(screen(family, family.draw(random)))
        if len(pool) == size:
            return sorted(pool, key=hardness, reverse=True)
    raise RuntimeError(f"{family.name}: too few draws passed the gates")


def hardest(family: Family[Any], random: Random, count: int, build: Callable[[Accepted], Built]) -> list[Built]:
    """`count` from a pool of ten times as many. One that method B or `build` rejects gives way to the next."""

    def built() -> Iterator[Built]:
        for accepted in draw_pool(family, random, POOL_FACTOR * count):
            with suppress(OutOfScope, Rejected):
                yield build(confirm(family, accepted))

    chosen = list(islice(built(), count))
    if len(chosen) < count:
        raise RuntimeError(f"{family.name}: only {len(chosen)} of a pool of {POOL_FACTOR * count} passed the gates")
    return chosen
