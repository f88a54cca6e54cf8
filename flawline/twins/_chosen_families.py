"""A split of only some of the built-in families."""

from collections.abc import Sequence

from flawline.errors import RefusedInput
from flawline.mechanics._hard.families import TIER_3
from flawline.mechanics.families import FAMILIES
from flawline.records import Dataset
from flawline.twins._hard_splits import seeded_hard_split
from flawline.twins.generating import seeded_split


def split_of_families(written: Sequence[str], seed: int, size: int | None, is_hard: bool) -> Dataset:
    """The order in which they are named, and their case, make no difference."""
    names = sorted({name.strip().upper() for name in written})
    for name in names:
        if name not in FAMILIES and name not in TIER_3:
            raise RefusedInput(f"There is no family {name!r}. Known: {', '.join(sorted([*FAMILIES, *TIER_3]))}.")
    easier = [name for name in names if name not in TIER_3]
    if not easier:
        return seeded_hard_split(seed, size, names)
    if is_hard or len(easier) < len(names):
        raise RefusedInput(f"{easier[0]} is not of Tier 3, and goes with neither --hard nor H01 to H10 in one split.")
    return seeded_split(seed, size, names)
