"""Plays every task of analysis on many seeds: the reference, a second solution, both baselines and each mistake.

Run from the repository: python -m perf.analysis_sweep [SEEDS [KIND ...]]
The reference and the baselines run in the sandbox. The other two are our own scripts, and run in this process.
Exits 1 if any episode does not end as it should.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.tasks.catalogue import TASKS
from flawline.records import Case, Item
from flawline.sandbox import Sandbox
from resources.project import Project
from resources.sandbox import open_sandbox
from tests.support.episodes import Scripted, hand_in, labels_of, play, second_solution

KINDS = ("reference", "second", "baselines", "mistakes")


def episodes(kind: str, item: Item, sandbox: Sandbox) -> Iterator[tuple[str, Case, bool]]:
    """Each episode's name, its case, and whether it ended as it should."""
    reference = item.key["reference"]
    if kind in ("reference", "second"):
        case = hand_in(item, reference, sandbox) if kind == "reference" else hand_in(item, second_solution(item))
        yield kind, case, case.outcome == "success" and not case.labels
    elif kind == "baselines":
        for name, baseline in BENCHMARK.baselines.items():
            case = play(item, Scripted([], sandbox), answer=baseline.answer)
            yield name, case, case.outcome == "failure"
    else:
        undrawn = replace(item, inputs=item.inputs | {"figure": None})
        for name, mistake in TASKS[item.kind].mistakes.items():
            case = hand_in(undrawn, mistake.made_in(reference.partition("\ndraw_figure(")[0]))
            yield name, case, labels_of(case) == [mistake.label]


def main() -> int:
    seeds, kinds = int(sys.argv[1]) if sys.argv[1:] else 10, sys.argv[2:] or KINDS
    sandbox, started = open_sandbox(Project.from_environment()), time.monotonic()
    played, as_expected = Counter[str](), Counter[str]()
    for seed in range(1, seeds + 1):
        items = BENCHMARK.generate(seed, len(TASKS)).items
        for kind in kinds:
            # Scripts that run in this process change its working folder, and so must take turns.
            with ThreadPoolExecutor(os.cpu_count() if kind in ("reference", "baselines") else 1) as pool:
                ended = list(pool.map(list, (episodes(kind, item, sandbox) for item in items)))
            for name, case, is_right in chain.from_iterable(ended):
                played[kind] += 1
                as_expected[kind] += is_right
                if not is_right:
                    print(f"{case.item.id}, {name}: {case.outcome}, {case.labels or case.reply.error}")
        print(f"After seed {seed}: {as_expected.total()} of {played.total()} as expected", flush=True)
    for kind in kinds:
        print(f"{kind:10} {as_expected[kind]} of {played[kind]} as expected")
    print(f"{seeds} seeds with {sandbox.name}, in {time.monotonic() - started:.0f} s.")
    return int(as_expected != played)


if __name__ == "__main__":
    sys.exit(main())
