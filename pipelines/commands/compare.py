"""`flawline compare`."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from assets.comparing import compare_named
from flawline.comparison._clusters import Clustered
from flawline.comparison.choosing import Match, Selection
from flawline.comparison.comparing import Comparison, Difference
from flawline.comparison.paired import POWER
from flawline.contrasts.timing import NOT_INTERLEAVED, were_interleaved
from flawline.records import Json
from flawline.report.wording import counted, p_equals, points
from flawline.stats import Paired
from pipelines.terminal import plain, print_table, say
from resources.project import Project

MOST_PRINTED_CHANGES = 30


def run_comparison(
    names: tuple[str, str], benchmark: str | None, shared: Selection, metrics: Sequence[str], as_json: bool, gate: bool
) -> int:
    comparisons = compare_named(Project.from_environment(), names, benchmark, shared, metrics)
    tests = sum(len(comparison.differences) for comparison in comparisons)
    if as_json:
        print(json.dumps([_as_json(comparison, each) for comparison in comparisons for each in comparison.differences]))
    else:
        for comparison in comparisons:
            _print(comparison, tests)
    worse = [
        f"{comparison.match.split.benchmark.name} {comparison.match.split.split}, {each.metric.name}"
        for comparison in comparisons
        for each in comparison.differences
        if each.verdict == "worse"
    ]
    if gate and worse:
        say(f"Regression: {names[1]} is significantly worse than {names[0]} on {'; '.join(worse)}.")
    return 1 if gate and worse else 0


def _cautions(match: Match) -> list[str]:
    sides = {"A": match.first, "B": match.second}
    cautions = [f"{name} was asked only part of the split." for name, each in sides.items() if each.is_partial]
    cautions += [f"{name} is among its own judges." for name, each in sides.items() if each.is_self_judged]
    is_of_variants = match.first.model == match.second.model and match.first.variant != match.second.variant
    if is_of_variants and not were_interleaved(match.first, match.second):
        cautions.append(f"The two were {NOT_INTERLEAVED}.")
    return cautions


def _print(comparison: Comparison, tests: int) -> None:
    match, changes = comparison.match, comparison.changes
    lines = [
        f"{match.split.benchmark.title}: {match.split.split} (dataset hash {match.split.dataset_hash[:12]})",
        f"  A  {match.first.title}",
        f"  B  {match.second.title}",
        *(line for each in comparison.differences for line in ("", *_sentences(each, tests))),
        *(f"  Caution: {caution}" for caution in _cautions(match)),
        "",
    ]
    print(plain("\n".join(lines)))
    if comparison.labels:
        rows = [[label, str(a), str(b), f"{b - a:+}"] for label, (a, b) in comparison.labels.items()]
        print_table(["Label", "A", "B", "Change"], rows, "Labels that changed")
    if changes:
        rows = [
            [change.item_id, *map(_described, change.outcomes, change.labels)]
            for change in changes[:MOST_PRINTED_CHANGES]
        ]
        print_table(["Item", "A", "B"], rows, f"{counted(len(changes), 'item')} changed")
    if len(changes) > MOST_PRINTED_CHANGES:
        print(f"These are the first {MOST_PRINTED_CHANGES}. --json lists them all.\n")
    if not changes:
        print("No item changed its outcome or its labels.\n")


def _described(outcome: str, labels: Sequence[str]) -> str:
    return f"{outcome} ({', '.join(labels)})" if labels else outcome


def _sentences(each: Difference, tests: int) -> list[str]:
    paired, (first, second) = each.paired, each.rates
    direction = "" if each.metric.is_higher_better else " (lower is better)"
    left_out = f" {each.unpaired:,} more were not scored on both sides, and are left out." if each.unpaired else ""
    adjusted = f"; {p_equals(each.p_adjusted)} after Holm's correction for {tests} tests" if tests > 1 else ""
    return [
        f"{each.metric.title}{direction}: A {first:.1%}, B {second:.1%}, on the same {paired.n:,}.{left_out}",
        f"  B − A: {points(each.difference)} points (95% interval {points(each.low)} to {points(each.high)}).",
        f"  Both {paired.both}, only A {paired.only_first}, only B {paired.only_second}, neither {paired.neither}. "
        f"{_test_of(paired)}: {p_equals(paired.p)}{adjusted}.",
        f"  {_verdict(each)}",
    ]


def _test_of(paired: Paired) -> str:
    if isinstance(paired, Clustered):
        return f"Exact sign-flip test over {counted(len(paired.clusters), 'task')}"
    return "Exact McNemar test"


def _verdict(each: Difference) -> str:
    if each.verdict != "open":
        return f"B is significantly {each.verdict} than A."
    if not each.difference:
        return "The two are level, so there is no difference to settle."
    opening = "The difference could be chance" + (
        ": the interval is approximate, and the exact test decides." if each.low > 0 or each.high < 0 else "."
    )
    if isinstance(each.paired, Clustered):
        gains = each.paired.gains
        better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        return f"{opening} B is ahead on {counted(better, 'task')} and behind on {worse}; a task's items count as one."
    if each.items_to_settle is None:
        return f"{opening} It is too small for any practical number of items to settle."
    return (
        f"{opening} If it is real, about {counted(each.items_to_settle, 'item')} in all would settle it, "
        f"with {POWER:.0%} power."
    )


def _as_json(comparison: Comparison, each: Difference) -> Json:
    match = comparison.match
    return {
        "benchmark": match.split.benchmark.name,
        "split": match.split.split,
        "dataset_hash": match.split.dataset_hash,
        "metric": each.metric.name,
        **{
            name: {"model": side.model, "variant": side.variant, "round": side.round, "value": rate}
            for name, side, rate in zip("ab", (match.first, match.second), each.rates, strict=True)
        },
        "n": each.paired.n,
        "both": each.paired.both,
        "only_a": each.paired.only_first,
        "only_b": each.paired.only_second,
        "neither": each.paired.neither,
        "clusters": len(each.paired.clusters) if isinstance(each.paired, Clustered) else None,
        "p": each.paired.p,
        **{
            name: getattr(each, name)
            for name in ("p_adjusted", "difference", "low", "high", "unpaired", "verdict", "items_to_settle")
        },
        "cautions": _cautions(match),
        "changed_items": [asdict(change) for change in comparison.changes],
        "changed_labels": comparison.labels,
    }
