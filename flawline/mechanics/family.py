"""What a family of mechanics problems provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Generic, Self, TypeVar

from pydantic import BaseModel

Answers = dict[str, float | str]
Certificate = dict[str, float]


class ImpossibleProblem(ValueError):
    """No state fits the data. `certificate` holds the numbers that prove it."""

    def __init__(self, message: str, certificate: Certificate | None = None) -> None:
        super().__init__(message)
        self.certificate = certificate or {}


class OutOfScope(ValueError):
    """The family's model does not cover these data, or a solver failed. This certifies nothing."""


class Inputs(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The printed numbers of one problem. Units are in the names."""

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class Asked:
    """A graded quantity: a number in `unit`, or one of `choices`."""

    name: str
    meaning: str
    unit: str = ""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Solution:
    """One method's result. An impossible problem has no `answers`.

    `is_clear` says that possible or impossible was decided with the family's margin, and `decision_margin` by how
    much, relatively, the categories among the answers were.
    """

    answers: Answers | None
    certificate: Certificate = field(default_factory=dict)
    is_clear: bool = True
    decision_margin: float = math.inf


Given = TypeVar("Given", bound=Inputs)


@dataclass(frozen=True)
class Misreading(Generic[Given]):
    """Another way to take the data, as the inputs it amounts to, and the words of the statement that rule it out."""

    inputs: Given
    excluded_by: str


@dataclass(frozen=True)
class TwinInputs(Generic[Given]):
    """Two problems that differ in the datum `changed`.

    `repaired` and `flawed_state` are what a solver that answers the flawed one anyway may report, on the quantities
    that tell the two apart.
    """

    valid: Given
    flawed: Given
    changed: str
    repaired: tuple[Answers, ...] = ()
    flawed_state: tuple[Answers, ...] = ()


class Family(ABC, Generic[Given]):
    """Methods A and B share the inputs and no formula: a key is accepted only where they agree."""

    name: str
    title: str
    inputs: type[Given]
    quantities: tuple[Asked, ...]
    defect_type: str
    flaw_words: tuple[str, ...]
    """Words by which a reply names the flaw."""
    agreement: float = 1e-5
    has_shortcuts: bool = True
    """Only a user's family may name none, and then skips that gate."""

    @abstractmethod
    def draw(self, random: Random) -> Given:
        """Rounded inputs of a likely valid problem. May raise `OutOfScope`, to be called again."""

    @abstractmethod
    def method_a(self, given: Given) -> Solution: ...

    @abstractmethod
    def method_b(self, given: Given) -> Solution: ...

    @abstractmethod
    def shortcuts(self, given: Given) -> dict[str, Answers]:
        """What each named textbook shortcut gives, for the quantities that it gives."""

    @abstractmethod
    def misreadings(self, given: Given) -> dict[str, Misreading[Given]]: ...

    @abstractmethod
    def twins(self, given: Given, random: Random) -> TwinInputs[Given]: ...

    @abstractmethod
    def describe(self, given: Given) -> str:
        """The statement, without the list of what is asked. The datum that twins differ in has a line to itself."""

    @abstractmethod
    def explain_flaw(self, given: Given, certificate: Certificate) -> str:
        """Why the problem is impossible, from method A's certificate."""

    def asked(self, given: Given) -> tuple[Asked, ...]:
        """The quantities that the statement does not give away."""
        return self.quantities

    def tolerance_floors(self, given: Given) -> Mapping[str, float]:
        """Absolute tolerances for quantities that may lie near zero."""
        return {}

    def measured(self, given: Given) -> Mapping[str, float]:
        """The data to which an answer's sensitivity is found: not counts or names."""
        return {datum: value for datum, value in given if isinstance(value, float)}

    def statement(self, given: Given) -> str:
        wanted = "\n".join(f"- {asked.name}: {asked.meaning}" for asked in self.asked(given))
        return f"{self.describe(given)}\n\nFind:\n{wanted}"


def significant(value: float, digits: int = 3) -> float:
    """The value as a statement prints it."""
    return float(f"{value:.{digits}g}")
