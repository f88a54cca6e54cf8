"""The time to grade replies of 1 MB and 10 MB that a looping model might write, and to read them as a judge's.

Run: python -m perf.papers_hostile
Exits 1 if 1 MB takes 2 CPU seconds or more, or ten times the size takes over 25 times as long.
"""

import sys
import time
from collections.abc import Callable
from random import Random

from flawline.papers.benchmark import BENCHMARK
from flawline.papers.items import Key, make_item
from flawline.records import Case, Completion, Reply, Step
from perf.papers_speed import PAPER, TRUTHS, passage

MEGABYTE, MOST_S, MOST_RATIO, NOISE_S = 10**6, 2, 25, 0.02
MARKER = ":error_text:\n"
KEY = Key("p", [passage(Random(seed), 30, 200) for seed in range(TRUTHS)], "", "", "")
ITEM, TRUTH = make_item("p", "rule", PAPER, KEY), KEY.truths[0]


def loop(text: str, size: int) -> str:
    return text * (size // len(text))


def shuffled(words: list[str], size: int) -> str:
    return " ".join(Random(0).choices(words, k=size // 3))[:size]


REPLIES: dict[str, Callable[[int], str]] = {
    "empty markers": lambda size: loop(MARKER, size),
    "markers on one line": lambda size: loop(":error_text: x ", size),
    "markers with the truth": lambda size: loop(f"{MARKER}{TRUTH}\n", size),
    "one endless word": lambda size: MARKER + loop("ab1", size),
    "the truth, looping": lambda size: MARKER + loop(f"{TRUTH}. ", size),
    "half the truth, looping": lambda size: MARKER + loop(f"{TRUTH[: len(TRUTH) // 2]}. ", size),
    "the paper, looping": lambda size: MARKER + loop(PAPER, size),
    "sentences of one word": lambda size: MARKER + loop(". ", size),
    "no sentence's end": lambda size: MARKER + loop("x ", size // 2) + TRUTH + loop(" x", size // 2),
    "many starts, far from the truth": lambda size: MARKER + loop("x. ", size // 2) + loop("x ", size // 2) + TRUTH,
    "the truths' words, shuffled": lambda size: MARKER + shuffled(" . ".join(KEY.truths).split(), size),
    "the same, in short sentences": lambda size: MARKER + shuffled([*TRUTH.split(), *["."] * 50], size),
    "ten long excerpts": lambda size: (MARKER + shuffled(PAPER.split(), size // 10) + "\n") * 10,
    "ten of 1,000 words": lambda size: (MARKER + "x. " * 500 + "x " * 480 + TRUTH[:60] + "\n") * 10 + " " * size,
    "fences and blanks": lambda size: MARKER + "a\nb\n\n" + loop("# *", size) + "z",
    "rules": lambda size: MARKER + loop("-", size) + "z",
    "thinking tags": lambda size: loop("<think>a</think>b", size),
    "open objects": lambda size: loop('{"verdicts": [', size),
}


def seconds(text: str) -> tuple[float, float]:
    started = time.process_time()
    BENCHMARK.grade(ITEM, Reply("ok", text))
    graded = time.process_time()
    reply = Reply("ok", MARKER + TRUTH)
    case = Case(ITEM, reply, BENCHMARK.grade(ITEM, reply))
    BENCHMARK.read_judgements(case, [Step("judge", "judge", Completion("ok", text))])
    return graded - started, time.process_time() - graded


def main() -> int:
    seconds(MARKER + TRUTH)
    is_slow = False
    for name, write in REPLIES.items():
        small, large = seconds(write(MEGABYTE)), seconds(write(10 * MEGABYTE))
        print(f"{name}: {small[0]:.2f} s, then {large[0]:.2f} s; as a judge's, {small[1]:.2f} s, then {large[1]:.2f} s")
        for one, ten in zip(small, large, strict=True):
            is_slow = is_slow or one >= MOST_S or ten > MOST_RATIO * (one + NOISE_S)
    return int(is_slow)


if __name__ == "__main__":
    sys.exit(main())
