"""Plays the hard tasks of analysis on many seeds: both sound solutions, and the reference blind to each trap.

Run from the repository: python -m perf.analysis_hard [SEEDS [TASK ...]]
Each seed is a whole split, with every kind of instance. The scripts are our own, and run in this process.
Exits 1 if any episode does not end as it should.
"""

import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from flawline.analysis._hard.catalogue import HARD_TASKS
from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.episode import episode_of
from flawline.analysis.items import RESULT, key_of
from flawline.records import Case, Item
from tests.support.episodes import hand_in, labels_of, second_hard_solution

MOST_FREEZING_S = 120


def episodes(item: Item) -> Iterator[tuple[str, Case, bool]]:
    """Each episode's kind, its case, and whether it ended as it should."""
    task, key = HARD_TASKS[item.kind], key_of(item)
    for kind, script in (("reference", key.reference), ("second solution", second_hard_solution(item))):
        case = hand_in(item, script)
        yield kind, case, case.outcome == "success"
    for trap in key.traps:
        case = hand_in(item, task.script(blind_to=[trap.removeprefix("trap_")]))
        yield "blind to a trap", case, labels_of(case) == ["effect_overlooked"]


def miss(case: Case) -> float:
    """How far the result is from the truth, in tolerances."""
    key = key_of(case.item)
    result, check = json.loads(str(episode_of(case.reply).delivered[RESULT])), key.checks[0]
    return float(abs(result[check.name] - key.expected[check.name]) / check.absolute)


def main() -> int:
    seeds, tasks = int(sys.argv[1]) if sys.argv[1:] else 10, sys.argv[2:] or list(HARD_TASKS)
    played, as_expected, misses, freezing_s = Counter[str](), Counter[str](), defaultdict(list), []
    for seed in range(101, 101 + seeds):
        started = time.process_time()
        items = [item for item in BENCHMARK.generate_hard(seed, None).items if item.kind in tasks]
        freezing_s.append(time.process_time() - started)
        for item in items:
            for kind, case, is_right in episodes(item):
                played[kind] += 1
                as_expected[kind] += is_right
                if not is_right:
                    print(f"{item.id} {item.key['traps']}, {kind}: {case.outcome}, {case.labels}")
                if kind == "second solution" and RESULT in episode_of(case.reply).delivered:
                    misses[item.kind].append(miss(case))
        print(f"After seed {seed}: {as_expected.total()} of {played.total()} as expected", flush=True)
    for kind, count in played.items():
        print(f"{kind:16} {as_expected[kind]} of {count} as expected")
    for task, own in misses.items():
        print(f"{task:17} the second solution is at most {max(own):.2f} tolerances from the truth")
    print(f"The slowest split took {max(freezing_s):.0f} s of CPU to generate.")
    return int(as_expected != played or max(freezing_s) > MOST_FREEZING_S)


if __name__ == "__main__":
    sys.exit(main())
