"""How often a threshold on a printed number, or a ratio of two, tells flawed twins from valid ones.

Run: python perf/twins_thresholds.py [SEED]
It draws 600 fresh twins of Tier 3, and 600 in the make-up of `eval`'s pairs. Exits 1 if the cross-validated threshold
is right on over 60% of Tier 3 or over 70% of one of its families, or on under 80% of the others.

With --write it learns the thresholds of `baseline/learned-threshold` anew, as a changed statement or range requires.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

from flawline import twins as package
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics.families import FAMILIES
from flawline.records import Item
from flawline.stats import wilson
from flawline.twins import _threshold_search, _thresholds, generating
from flawline.twins._hard_splits import hard_items

SIZE = 600
MOST_OVERALL, MOST_IN_A_FAMILY, LEAST_ON_EASIER = 0.60, 0.70, 0.80
TRAINING_PAIRS = 50
"""Of each family."""


def easier_twins(tag: str) -> list[Item]:
    pairs = [slot for slot in generating._EVAL if slot[1] == "pair"]
    return generating._generate(tag, pairs * (SIZE // 2 // len(pairs)))


def measure(title: str, twins: Sequence[Item]) -> tuple[float, float]:
    """Prints a table, and returns the cross-validated rates overall and in the worst family."""
    held_out = _threshold_search.cross_validate(twins)
    fitted = {}
    for alike in _threshold_search.by_form(twins).values():
        threshold = _threshold_search.learn(alike)
        fitted |= {twin.id: _threshold_search.is_right(threshold, twin) for twin in alike}
    print(title, "twins", "cross-validated", "95% interval", "fitted to the same twins", sep="\t")
    rates = {}
    for family in (*sorted({twin.key["family"] for twin in twins}), "all"):
        ids = [twin.id for twin in twins if family in (twin.key["family"], "all")]
        right = sum(held_out[name] for name in ids)
        rates[family] = right / len(ids)
        low, high = wilson(right, len(ids))
        optimistic = fmean(fitted[name] for name in ids)
        print(family, len(ids), f"{rates[family]:.1%}", f"{low:.0%}–{high:.0%}", f"{optimistic:.1%}", sep="\t")
    return rates["all"], max(rates.values())


def write() -> None:
    """No split has this tag: a seed's starts with `s`."""
    tag = "training"
    twins = generating._generate(tag, [(family, "pair") for family in FAMILIES.values()] * TRAINING_PAIRS)
    twins += hard_items(tag, 2 * TRAINING_PAIRS * len(TIER_3))
    forms = sorted(_threshold_search.by_form(twins).items())
    lines = [f" {json.dumps(form)}: {json.dumps(asdict(_threshold_search.learn(alike)))}" for form, alike in forms]
    target = Path(package.__file__).with_name(_thresholds.LEARNED_FILE)
    target.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main(seed: int) -> int:
    overall, worst = measure("Tier 3", hard_items(f"s{seed}", SIZE))
    easier, _ = measure("Tiers 1 and 2", easier_twins(f"s{seed}"))
    return 0 if overall <= MOST_OVERALL and worst <= MOST_IN_A_FAMILY and easier >= LEAST_ON_EASIER else 1


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:] == ["--write"]:
            write()
        else:
            sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1))
