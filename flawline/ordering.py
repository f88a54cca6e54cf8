"""The frozen order of a split, and the part of it that `--limit` takes."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.records import Item


def stratified_order(items: Sequence[Item]) -> list[Item]:
    """Spread each stratum evenly, keeping groups together, so that any prefix resembles the whole."""
    groups: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        groups[item.group].append(item)
    strata: dict[str, list[list[Item]]] = defaultdict(list)
    for group in groups.values():
        strata[group[0].stratum].append(group)
    placed = [
        ((index + rank / len(strata)) / len(members), rank, group)
        for rank, members in enumerate(strata.values())
        for index, group in enumerate(members)
    ]
    return [item for _, _, group in sorted(placed, key=lambda entry: entry[:2]) for item in group]


def first_items(items: Sequence[Item], limit: int | None) -> list[Item]:
    """The first `limit` items, and the rest of a group that the limit would cut."""
    groups = {item.group for item in items[:limit]}
    return [item for item in items if item.group in groups]
