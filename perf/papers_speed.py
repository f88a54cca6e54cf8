"""The similarity against plain dynamic programming, and the time to grade a release of the size of FLAWS.

Run: python -m perf.papers_speed
Exits 1 if a value differs, the similarity is under 60 times as fast, or grading takes 20 CPU seconds or more.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from flawline.papers import similarity
from flawline.papers.benchmark import BENCHMARK
from flawline.papers.demonstration import PAPERS, load_paper
from flawline.papers.items import Key, make_item
from flawline.papers.latex.outline import Outline
from flawline.papers.markers import write_reply
from flawline.records import Reply
from tests.papers.plain import plain_similarity

REFERENCE = Path(__file__).parents[2] / "shared/papers/similarity.jsonl"
ITEMS, EXCERPTS, TRUTHS = 713, 10, 6
LEAST_RATIO, MOST_GRADING_S = 60, 20
PAPER = "\n".join(Outline(text := load_paper(name).text).body.of(text) for name in PAPERS["eval"])
STARTS = Outline(PAPER).sentence_starts[:-20]


def passage(random: Random, least: int, most: int) -> str:
    """With its line breaks lost and a word changed, as a model quotes."""
    start = random.choice(STARTS)
    words = PAPER[start : start + 20 * most].split()[: random.randint(least, most)]
    words[random.randrange(len(words))] = "changed"
    return " ".join(words)


def timed(compare: Callable[[str, str], float], pairs: Sequence[tuple[str, str]], rounds: int) -> tuple[list, float]:
    started = time.process_time()
    values = [[compare(*pair) for pair in pairs] for _ in range(rounds)]
    return values[0], (time.process_time() - started) / rounds / len(pairs)


def main() -> int:
    random = Random(0)
    if REFERENCE.exists():
        pairs = [(row["prediction"], row["truth"]) for row in map(json.loads, REFERENCE.read_bytes().splitlines())]
    else:
        pairs = [(passage(random, 30, 100), passage(random, 30, 200)) for _ in range(400)]
    (fast, fast_s), (plain, plain_s) = timed(similarity, pairs, 10), timed(plain_similarity, pairs, 1)
    print(f"{len(pairs)} pairs: {1e3 * fast_s:.3f} ms against {1e3 * plain_s:.1f} ms, {plain_s / fast_s:.0f} times")

    work = []
    for number in map(str, range(ITEMS)):
        key = Key(number, [passage(random, 30, 200) for _ in range(TRUTHS)], "", "", "")
        reply = Reply("ok", write_reply([passage(random, 30, 100) for _ in range(EXCERPTS)], ""))
        work.append((make_item(number, "rule", PAPER, key), reply))
    started, wall = time.process_time(), time.monotonic()
    hits = sum(BENCHMARK.grade(item, reply).outcome == "hit" for item, reply in work)
    spent, wall = time.process_time() - started, time.monotonic() - wall
    print(f"{ITEMS} papers of {len(PAPER):,} characters, {hits} hits: {spent:.1f} CPU s, {wall:.1f} s")
    return int(fast != plain or plain_s / fast_s < LEAST_RATIO or spent >= MOST_GRADING_S)


if __name__ == "__main__":
    sys.exit(main())
