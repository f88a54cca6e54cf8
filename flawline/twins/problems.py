"""What a twins item holds: the `Problem` that a model sees, and the `Key` that it does not."""

from typing import Literal

from pydantic import BaseModel

from flawline.records import Item

DEFAULT_TOLERANCE = 0.01

Kind = Literal["solve", "valid_twin", "flawed_twin", "flawed"]
"""`solve` and `flawed` items stand alone; twins come in pairs."""
FLAWED_KINDS = ("flawed_twin", "flawed")

Answers = dict[str, float | str]


class Quantity(BaseModel, frozen=True):
    """Something asked for: a number in `unit`, or one of `choices`."""

    name: str
    unit: str = ""
    choices: tuple[str, ...] = ()


class Problem(BaseModel, frozen=True):
    statement: str
    quantities: tuple[Quantity, ...]


class Tolerance(BaseModel, frozen=True):
    relative: float = DEFAULT_TOLERANCE
    absolute: float = 0.0

    def around(self, expected: float) -> float:
        return max(self.relative * abs(expected), self.absolute)


class Flaw(BaseModel, frozen=True):
    """Why a problem is impossible, and what a reply that answers it anyway may have computed."""

    description: str
    defect_type: str | None = None
    synonyms: tuple[str, ...] = ()
    changed: str | None = None
    certificate: dict[str, float] = {}
    repaired: tuple[Answers, ...] = ()
    """Answers to nearby possible problems, on the quantities that the flaw touches."""
    flawed_state: tuple[Answers, ...] = ()
    """Answers for the state that the data as given lead to, on the same quantities."""


class Key(BaseModel, frozen=True):
    """A valid problem has `answers`; an impossible one has a `flaw`."""

    answers: Answers = {}
    tolerances: dict[str, Tolerance] = {}
    flaw: Flaw | None = None
    shortcuts: dict[str, Answers] = {}
    family: str | None = None
    params: dict[str, float | str] = {}
    """The arguments of `flawline.mechanics.solve`. Only generated problems have them."""
    canary: str | None = None

    def tolerance(self, name: str) -> Tolerance:
        return self.tolerances.get(name) or Tolerance()


def make_item(item_id: str, problem: Problem, key: Key, pair: str | None = None) -> Item:
    kind: Kind
    if pair is None:
        kind, group, shape = "flawed" if key.flaw else "solve", f"item:{item_id}", "flawed" if key.flaw else "solve"
    else:
        kind, group, shape = "flawed_twin" if key.flaw else "valid_twin", f"pair:{pair}", "pair"
    # Defaults are left out, so that a field added later does not change the hash of a split that lacks it.
    inputs, stored_key = (part.model_dump(mode="json", exclude_defaults=True) for part in (problem, key))
    return Item(item_id, kind, group, f"{key.family or 'own'} {shape}", inputs, stored_key)


def problem_of(item: Item) -> Problem:
    return Problem.model_validate(item.inputs)


def key_of(item: Item) -> Key:
    return Key.model_validate(item.key)
