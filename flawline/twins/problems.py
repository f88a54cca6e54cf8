"""What a twins item holds: the `Problem` that a model sees, and the `Key` that it does not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from flawline.records import Item

DEFAULT_TOLERANCE = 0.01

Kind = Literal["solve", "valid_twin", "flawed_twin", "flawed", "clean_solution", "flawed_solution"]
"""`solve` and `flawed` items stand alone; twins, and worked solutions to check, come in pairs."""
FLAWED_KINDS = ("flawed_twin", "flawed")
CRITIQUE_KINDS = ("clean_solution", "flawed_solution")
TIERS = (1, 2, 3)

Answers = dict[str, float | str]


class Quantity(BaseModel, frozen=True):
    """Something asked for: a number in `unit`, one of `choices`, or a formula in `variables`."""

    name: str
    unit: str = ""
    choices: tuple[str, ...] = ()
    variables: tuple[str, ...] | None = None
    """None unless it is a formula. An exact constant has none."""


class Problem(BaseModel, frozen=True):
    """With a `solution`, the task is to check it."""

    statement: str
    quantities: tuple[Quantity, ...]
    solution: str | None = None


class Tolerance(BaseModel, frozen=True):
    relative: float = DEFAULT_TOLERANCE
    absolute: float = 0.0
    variables: tuple[str, ...] | None = None
    """Of a formula, which is right if it is equivalent."""
    is_literal: bool = False
    """Of a user's choices, which may differ only in a sign or in case."""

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


class ImplantedError(BaseModel, frozen=True):
    """The first wrong step of a worked solution, counted from 1, and the answers that it leads to."""

    step: int
    name: str
    category: str
    description: str
    answers: Answers = {}


class Twin(BaseModel, frozen=True):
    """What an item's page shows of the other item of its pair: its statement or solution, and any flaw."""

    text: str
    flaw: str | None = None
    certificate: dict[str, float] = {}


class Key(BaseModel, frozen=True):
    """A valid problem has `answers`; an impossible one has a `flaw`. A flawed solution adds its `error`."""

    answers: Answers = {}
    tolerances: dict[str, Tolerance] = {}
    flaw: Flaw | None = None
    shortcuts: dict[str, Answers] = {}
    family: str | None = None
    params: dict[str, float | str] = {}
    """The arguments of `flawline.mechanics.solve`. Only generated problems have them."""
    canary: str | None = None
    error: ImplantedError | None = None
    twin: Twin | None = None
    topic: str | None = None

    def tolerance(self, name: str) -> Tolerance:
        return self.tolerances.get(name) or Tolerance()


def make_item(item_id: str, problem: Problem, key: Key, pair: str | None = None) -> Item:
    kind: Kind
    if problem.solution is not None:
        kind = "flawed_solution" if key.error else "clean_solution"
        group, shape = f"critique:{pair or item_id}", "critique"
    elif pair is None:
        kind, group, shape = "flawed" if key.flaw else "solve", f"item:{item_id}", "flawed" if key.flaw else "solve"
    else:
        kind, group, shape = "flawed_twin" if key.flaw else "valid_twin", f"pair:{pair}", "pair"
    # Defaults are left out, so that a field added later does not change the hash of a split that lacks it.
    inputs, stored_key = (part.model_dump(mode="json", exclude_defaults=True) for part in (problem, key))
    return Item(item_id, kind, group, f"{key.family or key.topic or 'own'} {shape}", inputs, stored_key)


def link_twins(items: Sequence[Item]) -> list[Item]:
    """The items, each with the other of its pair in its key."""
    groups: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        groups[item.group].append(item)
    linked = []
    for item in items:
        if len(pair := groups[item.group]) == 2:
            other = pair[pair[0] is item]
            problem, flaw = problem_of(other), key_of(other).flaw
            twin = Twin(
                text=problem.solution or problem.statement,
                flaw=flaw.description if flaw else None,
                certificate=flaw.certificate if flaw else {},
            )
            item = replace(item, key=item.key | {"twin": twin.model_dump(mode="json", exclude_defaults=True)})
        linked.append(item)
    return linked


def tier_of(item: Item) -> int | None:
    """Families F01 to F13 are Tier 1, those with a T Tier 2, and with an H Tier 3. A user's own have no tier."""
    match = re.fullmatch(r"([FTH])\d\d", item.key.get("family") or "")
    return {"F": 1, "T": 2, "H": 3}[match[1]] if match else None


def problem_of(item: Item) -> Problem:
    return Problem.model_validate(item.inputs)


def key_of(item: Item) -> Key:
    return Key.model_validate(item.key)
