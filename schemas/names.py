"""The names of models, splits, variants and rounds, and the keys made of them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flawline.errors import RefusedInput

MAX_NAME_LENGTH = 200
BASELINE_PREFIX = "baseline/"
IMPORT_PREFIX = "import/"
# Dagster gives these a meaning inside partition keys.
_FORBIDDEN = ("|", ",", "[", "]", "...")


def check_name(kind: str, name: str) -> str:
    if not name.strip() or name != name.strip():
        raise RefusedInput(f"The {kind} name {name!r} is empty, or starts or ends with a space.")
    if len(name) > MAX_NAME_LENGTH:
        raise RefusedInput(f"The {kind} name {name[:40]!r}… is over the limit of {MAX_NAME_LENGTH} characters.")
    if not name.isprintable():
        raise RefusedInput(f"The {kind} name {name!r} holds a character that cannot be printed.")
    for sign in _FORBIDDEN:
        if sign in name:
            raise RefusedInput(f"The {kind} name {name!r} holds {sign!r}, which Dagster does not allow.")
    return name


class Partition(NamedTuple):
    """A model on a split. The `items` table belongs to the split alone, and has no model."""

    benchmark: str
    split: str
    model: str = ""

    @property
    def without_model(self) -> "Partition":
        return Partition(self.benchmark, self.split)

    def collection(self, variant: str = "", round: str = "") -> "CollectionKey":
        return CollectionKey(*self, variant, round)

    def __str__(self) -> str:
        return f"{self.benchmark} {self.split} {self.model}".strip()


class CollectionKey(NamedTuple):
    """One way of asking one model, once."""

    benchmark: str
    split: str
    model: str
    variant: str
    round: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "CollectionKey":
        """Of a table's row. One that belongs to a whole split has no model, variant or round."""
        return cls(*(row[name] or "" for name in cls._fields))

    @property
    def partition(self) -> Partition:
        return Partition(self.benchmark, self.split, self.model)

    def __str__(self) -> str:
        return f"{self.partition} ({self.variant}, round {self.round})" if self.model else str(self.partition)
