"""The floors of the demonstration splits: each baseline's own score, and the mean of many random draws.

Run: python -m perf.papers_floor
"""

import asyncio
from typing import Any

from flawline.papers.benchmark import BENCHMARK
from flawline.records import Item

DRAWS = 40


def hits(baseline: str, item: Item, draw: int) -> bool:
    """The paper seeds the baseline, so line feeds after its end make another draw."""
    session: Any = None
    inputs = item.inputs | {"paper": item.inputs["paper"] + "\n" * draw}
    answer: Any = BENCHMARK.baselines[baseline].answer(inputs, BENCHMARK.variants[0], session)
    return BENCHMARK.grade(item, asyncio.run(answer)).outcome == "hit"


if __name__ == "__main__":
    for split in ("smoke", "tune", "eval"):
        items = BENCHMARK.builtin(split).items
        own = {name: f"{sum(hits(name, item, 0) for item in items)}/{len(items)}" for name in BENCHMARK.baselines}
        mean = sum(hits("random-passages", item, draw) for item in items for draw in range(DRAWS)) / DRAWS / len(items)
        print(f"{split}: {own}; random passages over {DRAWS} draws: {mean:.1%}")
