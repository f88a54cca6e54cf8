"""Compares generated keys with what OpenSees finds."""

import re
from collections import defaultdict
from collections.abc import Sequence

from flawline.checks import Finding
from flawline.errors import name_some
from flawline.mechanics.opensees import FAMILIES, OpenSeesUnavailable, solve_with_opensees
from flawline.records import Item, Json
from flawline.twins.grading import is_within
from flawline.twins.problems import Key, key_of


def check_keys(items: Sequence[Item]) -> Finding:
    keys = {item.id: key for item in items if (key := key_of(item)).family in FAMILIES and key.params}
    if not keys:
        return Finding("not_checked", "No item is a generated problem of a family that OpenSees models.")
    try:
        results = dict(zip(keys, solve_with_opensees([(str(k.family), k.params) for k in keys.values()]), strict=True))
    except OpenSeesUnavailable as error:
        return Finding("not_checked", f"OpenSees could not be run: {error}")
    failed = [item_id for item_id, result in results.items() if "error" in result]
    compared = {item_id: result["answers"] for item_id, result in results.items() if item_id not in failed}
    disputes = [
        f"{item_id} ({dispute})" for item_id, found in compared.items() if (dispute := _dispute(keys[item_id], found))
    ]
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


def _dispute(key: Key, found: Json | None) -> str | None:
    if found is None:
        return None if key.flaw else "it finds the problem impossible"
    if key.flaw:
        return "it solves the flawed problem"
    differences = [
        f"{name} is {value}, not {key.answers[name]}"
        for name, value in found.items()
        if name in key.answers and not is_within(value, key.answers[name], key.tolerance(name))
    ]
    return "; ".join(differences) or None
