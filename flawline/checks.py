"""How a benchmark states its own data checks. The pipeline runs them and shows them as asset checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from flawline.records import Item

Severity = Literal["error", "warning"]
"""Broken data is an error and is never committed. A model that answers badly is a warning."""

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Finding:
    """The result of a check. One that could not run is `not_checked`, never `passed`."""

    status: Literal["passed", "failed", "not_checked"]
    message: str


@dataclass(frozen=True)
class Rule(Generic[Subject]):
    """A measure of items (at the `items` stage) or of cases (later) that must stay within bounds.

    `measure` returns a number for each thing measured, by name. `problem` completes "3 of 30 ...".
    """

    name: str
    stage: str
    severity: Severity
    description: str
    problem: str
    measure: Callable[[Sequence[Subject]], Mapping[str, float]]
    least: float | None = None
    most: float | None = None
    mostly: float = 1.0


@dataclass(frozen=True)
class KeyCheck:
    """A check of answer keys by outside software. A failure stops the split from being frozen."""

    name: str
    description: str
    run: Callable[[Sequence[Item]], Finding]
