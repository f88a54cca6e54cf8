"""Draws a pair of twins from each family for each seed, and counts what the gates and the two methods make of them.

Run: python perf/twins_sweep.py [SEEDS [FAMILY ...]]
Exits 1 if a family's methods disagree on 2% of its draws or more, or if a twin is certified wrongly.
In Tier 3 a certificate is a prediction on which the methods agree, so only their agreement is counted.
"""

import sys
import time
from collections import Counter
from random import Random
from typing import Any

from threadpoolctl import threadpool_limits

from flawline.mechanics._hard import gates as hard_gates
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics._hard.family import HardFamily
from flawline.mechanics.families import FAMILIES
from flawline.mechanics.family import Family, OutOfScope
from flawline.mechanics.gates import MAX_DRAWS, Rejected, certify, confirm, screen

MOST_DISAGREEMENT = 0.02
COLUMNS = ("draws", "compared", "disagree", "flawed certified", "valid certified")


def tally(family: Family[Any], seed: int) -> Counter[str]:
    """The first draw that method A's gates pass is compared, and is not replaced if it fails."""
    counts, random = Counter[str](), Random(f"{family.name}-sweep-{seed}")
    for _ in range(MAX_DRAWS):
        counts["draws"] += 1
        try:
            twins = family.twins(family.draw(random), random)
            screened = screen(family, twins.valid)
        except (OutOfScope, Rejected):
            continue
        counts["compared"] += 1
        try:
            confirm(family, screened)
        except (OutOfScope, Rejected):
            counts["disagree"] += 1
            counts["valid certified"] += is_impossible_by_b(family, twins.valid)
        counts["valid certified"] += is_certified(family, twins.valid)
        counts["flawed certified"] += is_certified(family, twins.flawed)
        break
    return counts


def tally_hard(family: HardFamily, seed: int) -> Counter[str]:
    counts, random = Counter[str](), Random(f"{family.name}-sweep-{seed}")
    for _ in range(MAX_DRAWS):
        counts["draws"] += 1
        try:
            problem = hard_gates.screen(family, family.draw(random))
            hard_gates.sensitivity(family, problem)
        except (OutOfScope, Rejected):
            continue
        counts["compared"] += 1
        try:
            hard_gates.confirm(family, problem.data, problem.response)
        except (OutOfScope, Rejected):
            counts["disagree"] += 1
        break
    return counts


def is_certified(family: Family[Any], given: Any) -> bool:
    try:
        certify(family, given)
    except (OutOfScope, Rejected):
        return False
    return True


def is_impossible_by_b(family: Family[Any], given: Any) -> bool:
    try:
        return family.method_b(given).answers is None
    except OutOfScope:
        return False


def main(seeds: int, names: list[str]) -> int:
    print("family", *COLUMNS, "CPU s", sep="\t")
    is_sound = True
    for name in names:
        began = time.process_time()
        counts = Counter[str]()
        for seed in range(seeds):
            counts += tally_hard(TIER_3[name], seed) if name in TIER_3 else tally(FAMILIES[name], seed)
        print(name, *(counts[column] for column in COLUMNS), f"{time.process_time() - began:.1f}", sep="\t", flush=True)
        is_sound &= counts["disagree"] < MOST_DISAGREEMENT * seeds
        if name in FAMILIES:
            is_sound &= counts["flawed certified"] == seeds and counts["valid certified"] == 0
    return 0 if is_sound else 1


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100, sys.argv[2:] or [*FAMILIES, *TIER_3]))
