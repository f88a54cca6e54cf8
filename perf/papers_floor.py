"""The floors of the built-in splits: each baseline's own score, and the mean of many random draws.

Run: python -m perf.papers_floor [SPLIT]...
Exits 1 if the patterns hit under 22 papers of `eval`, or a baseline beats either random floor of `hard` by over
10 points.
"""

import asyncio
import sys
from statistics import fmean
from typing import Any

from flawline.papers.benchmark import BENCHMARK
from flawline.papers.scoring import hits_of
from flawline.records import Case, Item

DRAWS = 40
LEAST_ON_EVAL, MOST_ABOVE_FLOOR = 22, 0.1


def hits(baseline: str, item: Item, draw: int = 0) -> tuple[bool, bool]:
    """At k = 10 and at k = 1. The paper seeds the baseline, so line feeds after its end make another draw."""
    session: Any = None
    inputs = item.inputs | {"paper": item.inputs["paper"] + "\n" * draw}
    answer: Any = BENCHMARK.baselines[baseline].answer(inputs, BENCHMARK.variants[0], session)
    reply = asyncio.run(answer)
    found = hits_of(Case(item, reply, BENCHMARK.grade(item, reply)))
    return found.at("similarity"), found.at("similarity", 1)


def measure(split: str) -> bool:
    items = [item for item in BENCHMARK.builtin(split).items if item.key["truths"]]
    counts = {}
    for name in BENCHMARK.baselines:
        counts[name], first = map(sum, zip(*(hits(name, item) for item in items), strict=True))
        print(f"{split}, {name}: {counts[name]}/{len(items)} at k = 10, {first} at k = 1")
    draws = [hits("random-passages", item, draw) for item in items for draw in range(DRAWS)]
    mean, first = map(fmean, zip(*draws, strict=True))
    print(f"{split}, random passages over {DRAWS} draws: {mean:.1%} at k = 10, {first:.1%} at k = 1")
    if split == "hard":
        floor = min(mean, counts["random-passages"] / len(items))
        return max(counts.values()) / len(items) - floor <= MOST_ABOVE_FLOOR + 1e-9
    return split != "eval" or counts["patterns"] >= LEAST_ON_EVAL


if __name__ == "__main__":
    results = [measure(split) for split in sys.argv[1:] or BENCHMARK.builtin_splits]
    sys.exit(not all(results))
