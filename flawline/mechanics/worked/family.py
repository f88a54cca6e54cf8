"""A family whose method A is a list of steps. Its shortcuts, twins and certificate all follow from that list."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from pydantic import Field

from flawline.mechanics.family import (
    Answers,
    Asked,
    Certificate,
    Family,
    Given,
    Misreading,
    OutOfScope,
    Solution,
    TwinInputs,
    significant,
)
from flawline.mechanics.worked.formulas import evaluate
from flawline.mechanics.worked.steps import RATIO, Least, Line, Mistake, Step, Working, work

PREMISE_RATIO = "premise_ratio"
VALID_MARGIN = 0.95


def positive(symbol: str, **limits: Any) -> Any:
    """An input, with the symbol by which the statement and the steps know it."""
    return Field(title=symbol, gt=0, **limits)


def signed(symbol: str, **limits: Any) -> Any:
    return Field(title=symbol, **limits)


def between(random: Random, low: float, high: float, digits: int = 3) -> float:
    return significant(random.uniform(low, high), digits)


@dataclass(frozen=True)
class Premise:
    """The `datum` that twins differ in, and the `formula` that gives it for a wanted ratio.

    A valid problem's ratio is drawn from `valid` and a flawed one's from `flawed`; a flaw is certified from `margin`.
    """

    datum: str
    formula: str
    explanation: str
    valid: tuple[float, float] = (0.55, 0.9)
    flawed: tuple[float, float] = (1.17, 1.3)
    margin: float = 1.15
    digits: int = 3


@dataclass(frozen=True)
class OtherReading:
    """Taking the data another way multiplies these inputs. The words `excluded_by` rule it out."""

    name: str
    excluded_by: str
    factors: Mapping[str, float]


class WorkedFamily(Family[Given]):
    text: str
    """The statement, with each input's symbol in braces."""
    lines: tuple[Line, ...]
    premise: Premise
    other_readings: tuple[OtherReading, ...]
    revealed: tuple[str, ...] = ()
    """Results that the statement gives away, and that are therefore not asked for."""

    def __init__(self) -> None:
        results = [
            Asked(line.answer, line.meaning, choices=tuple(line.options))
            if isinstance(line, Least)
            else Asked(line.answer, line.meaning, line.unit)
            for line in self.lines
            if isinstance(line, Step | Least) and line.answer
        ]
        self.quantities = tuple(asked for asked in results if asked.name not in self.revealed)

    @abstractmethod
    def draw_data(self, random: Random) -> Given:
        """Rounded inputs. The premise's datum is only a placeholder."""

    def draw(self, random: Random) -> Given:
        return self._with_ratio(self.draw_data(random), random.uniform(*self.premise.valid))

    @cached_property
    def symbols(self) -> dict[str, str]:
        return {name: str(field.title) for name, field in self.inputs.model_fields.items()}

    def data(self, given: Given) -> dict[str, float]:
        return {symbol: getattr(given, name) for name, symbol in self.symbols.items()}

    def working(self, given: Given, mistake: Mistake | None = None) -> Working:
        return work(self.lines, self.data(given), mistake)

    def method_a(self, given: Given) -> Solution:
        working = self.working(given)
        ratio = float(working.values[RATIO])
        # Not by `conclude`, which is method B's: a fault in a function that both call would pass every gate.
        if ratio <= 1:
            return Solution(
                dict(working.answers), {PREMISE_RATIO: ratio}, ratio <= VALID_MARGIN, working.decision_margin
            )
        return Solution(None, {PREMISE_RATIO: ratio}, is_clear=ratio >= self.premise.margin)

    def conclude(
        self, ratio: float, answers: Mapping[str, Any] | None = None, margin: float = float("inf")
    ) -> Solution:
        """Method B's result, from its own value of the premise's ratio."""
        certificate = {PREMISE_RATIO: float(ratio)}
        if ratio > 1:
            return Solution(None, certificate, is_clear=bool(ratio >= self.premise.margin))
        plain = {name: value if isinstance(value, str) else float(value) for name, value in (answers or {}).items()}
        return Solution(plain, certificate, bool(ratio <= VALID_MARGIN), margin)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [Mistake(line, slip) for line in self.lines if isinstance(line, Step) for slip in line.slips]

    def shortcuts(self, given: Given) -> dict[str, Answers]:
        found = {}
        for mistake in self.mistakes:
            if mistake.slip.category == "shortcut":
                with suppress(OutOfScope):
                    found[mistake.slip.name] = self.asked_of(self.working(given, mistake))
        return found

    def asked_of(self, working: Working) -> Answers:
        return {asked.name: working.answers[asked.name] for asked in self.quantities}

    def misreadings(self, given: Given) -> dict[str, Misreading[Given]]:
        return {
            reading.name: Misreading(
                given.but(**{name: getattr(given, name) * factor for name, factor in reading.factors.items()}),
                reading.excluded_by,
            )
            for reading in self.other_readings
        }

    def twins(self, given: Given, random: Random) -> TwinInputs[Given]:
        flawed = self._with_ratio(given, random.uniform(*self.premise.flawed))
        # A solver may set the datum aside, which for a measurement gives the valid twin, or cap it at its limit.
        repaired = [self.asked_of(self.working(given))]
        with suppress(OutOfScope):
            repaired.append(self.asked_of(self.working(self._with_ratio(given, 1 - 1e-7, digits=15))))
        return TwinInputs(given, flawed, self.premise.datum, tuple(repaired))

    def describe(self, given: Given) -> str:
        return self.text.format_map({symbol: f"{value:.10g}" for symbol, value in self.data(given).items()})

    def explain_flaw(self, given: Given, certificate: Certificate) -> str:
        values = self.working(given).values
        return self.premise.explanation.format_map({s: f"{significant(v, 4):.10g}" for s, v in values.items()})

    def _with_ratio(self, given: Given, ratio: float, digits: int | None = None) -> Given:
        values = work(self.lines, self.data(given), stops_at_ratio=True).values | {RATIO: ratio}
        datum = significant(evaluate(self.premise.formula, values), digits or self.premise.digits)
        try:
            return self.inputs.model_validate(dict(given) | {self.premise.datum: datum})
        except ValueError as error:
            raise OutOfScope(f"no {self.premise.datum} gives a ratio of {ratio:.3g}") from error
