"""An item: one paper with one planted error."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from flawline.records import Item, Json

Origin = Literal["flaws", "rule", "model"]
ORIGINS: dict[str, str] = {"flaws": "FLAWS release", "rule": "Planted by rule", "model": "Planted by a model"}


@dataclass(frozen=True)
class Key:
    """`truths` are the passages that count as the error: the altered ones, then those that they make wrong."""

    paper_id: str
    truths: Sequence[str]
    explanation: str
    category: str
    planter: str
    """The rule or the model."""
    originals: Sequence[str] = ()
    witnesses: Sequence[str] = ()
    """Unaltered passages that show the error to be one."""
    subset: str | None = None
    consequences: Sequence[str] = ()
    """Unaltered steps that fail because of the error. They count as witnesses do, but for the first excerpt alone.

    Most are in proofs, so a reply that filled its list with proofs would hit them unread.
    """


def make_item(item_id: str, origin: Origin, paper: str, key: Key, pdf: Json | None = None) -> Item:
    """`longest_block` is among the inputs because the original protocol tells it to the model, as the word limit.

    The FLAWS code counts the passages that were replaced as blocks too.
    """
    blocks = [*key.truths, *key.originals] if origin == "flaws" else [*key.truths, *key.consequences]
    inputs = {"paper": paper, "longest_block": max(len(block.split()) for block in blocks), "pdf": pdf}
    return Item(item_id, origin, item_id, key.subset or key.paper_id, inputs, _stored(key))


def _stored(key: Key) -> Json:
    """A key without consequences has no such field, so that the splits that have none keep their hashes."""
    stored = {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(key).items()}
    if not key.consequences:
        del stored["consequences"]
    return stored


def key_of(item: Item) -> Key:
    return Key(**item.key)
