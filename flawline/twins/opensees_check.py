"""Compares generated keys with what OpenSees finds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from flawline.checks import Finding
from flawline.errors import name_some
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics.opensees import FAMILIES, OpenSeesUnavailable, solve_with_opensees
from flawline.records import Item, Json
from flawline.twins import _hard_opensees
from flawline.twins.grading import is_within
from flawline.twins.problems import Key, key_of


def check_keys(items: Sequence[Item]) -> Finding:
    keys = {item.id: key for item in items if (key := key_of(item)).family in FAMILIES and key.params}
    if not keys:
        return Finding("not_checked", "No item is a generated problem of a family that OpenSees models.")
    try:
        results = _solve(keys)
    except OpenSeesUnavailable as error:
        return Finding("not_checked", f"OpenSees could not be run: {error}")
    failed = [item_id for item_id, runs in results.items() if any("error" in run for run in runs)]
    compared, disputes = {}, []
    for item_id, runs in results.items():
        if item_id in failed:
            continue
        responses = [run["answers"] for run in runs]
        compared[item_id] = responses[0]
        if dispute := _dispute(keys[item_id], responses):
            disputes.append(f"{item_id} ({dispute})")
    if disputes:
        return Finding("failed", f"OpenSees disagrees on {len(disputes)} of {len(keys)} items: {name_some(disputes)}.")
    gaps = [
        abs(value - expected) / keys[item_id].tolerance(name).around(expected)
        for item_id, found in compared.items()
        for name, value in (found or {}).items()
        if isinstance(expected := keys[item_id].answers.get(name), float)
    ]
    agreed = (
        f"OpenSees agrees on {len(compared)} items; the largest gap is {max(gaps, default=0):.0%} of its tolerance."
    )
    agreed += _describe_differences(keys, compared)
    if failed:
        return Finding("not_checked", f"OpenSees did not converge on {name_some(failed)}. {agreed}")
    return Finding("passed", agreed)


def _solve(keys: dict[str, Key]) -> dict[str, list[Json]]:
    """Each item's results. Tier 3 twins that differ in a reading are one structure, which is solved once."""
    problems = {}
    for item_id, key in keys.items():
        structures = _hard_opensees.structures(key) if key.family in TIER_3 else [key.params]
        problems[item_id] = [(str(key.family), tuple(sorted(params.items()))) for params in structures]
    distinct = list(dict.fromkeys(problem for each in problems.values() for problem in each))
    results = solve_with_opensees([(family, dict(params)) for family, params in distinct])
    result_of = dict(zip(distinct, results, strict=True))
    return {item_id: [result_of[problem] for problem in each] for item_id, each in problems.items()}


def _describe_differences(keys: dict[str, Key], compared: dict[str, Json | None]) -> str:
    """Kept with the split, for `read_differences`, so that a report never has to run OpenSees."""
    shares: dict[tuple[str, str], list[float]] = defaultdict(list)
    for item_id, found in compared.items():
        key = keys[item_id]
        for name, value in (found or {}).items():
            if isinstance(expected := key.answers.get(name), float):
                shares[str(key.family), name].append(abs(value - expected) / key.tolerance(name).around(expected))
    listed = "; ".join(
        f"{family} {name} {max(each):.1%} of {len(each)}" for (family, name), each in sorted(shares.items())
    )
    return f" By quantity: {listed}." if listed else ""


def read_differences(message: str) -> tuple[str, list[tuple[str, ...]]]:
    """A finding's summary, and for each quantity its family, its name, its largest gap and its number of items."""
    summary, _, listed = message.partition(" By quantity: ")
    return summary, re.findall(r"(\w+) (\w+) ([\d.]+%) of (\d+)", listed)


def _dispute(key: Key, responses: list[Any]) -> str | None:
    found = responses[0]
    if key.family in TIER_3:
        if dispute := _hard_opensees.dispute_of_flaw(key, responses):
            return dispute
    elif found is None:
        return None if key.flaw else "it finds the problem impossible"
    elif key.flaw:
        return "it solves the flawed problem"
    differences = [
        f"{name} is {value}, not {key.answers[name]}"
        for name, value in found.items()
        if name in key.answers and not is_within(value, key.answers[name], key.tolerance(name))
    ]
    return "; ".join(differences) or None
