"""What a Tier 3 family provides: its data, the readings of its test report, and two methods that predict them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random

from flawline.mechanics.family import Asked, significant

Data = Mapping[str, float]
"""The numbers that define a structure and its history. Units are in the names."""
Response = dict[str, float]
"""What a method predicts: each quantity asked, each gauge, and for each observation a number with its sign."""
Method = Callable[[Data], Response]


@dataclass(frozen=True)
class Datum:
    """Drawn between `low` and `high` in multiples of `step`, and printed to `decimals` places."""

    name: str
    low: float
    high: float
    step: float
    decimals: int
    is_signed: bool = False
    """Whether zero and negative values have a meaning."""

    def draw(self, random: Random) -> float:
        steps = random.randint(0, round((self.high - self.low) / self.step))
        return round(float(self.low + self.step * steps), self.decimals)

    @property
    def rounding(self) -> float:
        """Half a unit of the last printed place."""
        return 0.5 * 10.0**-self.decimals


def numbered(name: str, count: int, low: float, high: float, step: float, decimals: int) -> list[Datum]:
    """Like data, with 1 to `count` in place of the name's braces."""
    return [Datum(name.format(number), low, high, step, decimals) for number in range(1, count + 1)]


@dataclass(frozen=True)
class Gauge:
    """A measured number. One beyond the datum `bounded_by` would be seen to be wrong without solving."""

    name: str
    meaning: str
    unit: str
    accuracy: float
    decimals: int
    bounded_by: str | None = None

    def fits(self, stated: float | str, predicted: float) -> bool:
        return abs(float(stated) - predicted) <= self.accuracy


@dataclass(frozen=True)
class Observation:
    """One of two `states`, which completes the sentence `subject`: the second if the predicted number is positive.

    Method A's number says how clearly, and `accuracy` is the size below which an observer could be mistaken.
    """

    name: str
    subject: str
    states: tuple[str, str]
    accuracy: float

    def state(self, value: float) -> str:
        return self.states[bool(value > 0)]

    def fits(self, stated: float | str, predicted: float) -> bool:
        return stated == self.state(predicted)


Reading = Gauge | Observation


@dataclass(frozen=True)
class Report:
    """One statement: the data, what was read in the test, and any datum that it leaves out."""

    data: Data
    readings: Mapping[str, float | str]
    omitted: str | None = None

    @property
    def params(self) -> dict[str, float | str]:
        return {name: value for name, value in {**self.data, **self.readings}.items() if name != self.omitted}


@dataclass(frozen=True)
class StandIn:
    """Words of the statement that give a datum, and words as long that give something irrelevant instead.

    Each has braces where the number goes.
    """

    needed: str
    irrelevant: str


@dataclass(frozen=True)
class HardFamily:
    """The statement is `statement.txt` in `package`. Methods A and B share no function."""

    name: str
    title: str
    package: str
    data: tuple[Datum, ...]
    readings: tuple[Reading, ...]
    quantities: tuple[Asked, ...]
    method_a: Method
    method_b: Method
    shortcuts: Mapping[str, Callable[[Data], Data]]
    """Each leaves one regime out, by the changes to the data that it returns."""
    stand_ins: Mapping[str, StandIn]
    """For each datum that a twin may lack."""
    least_answers: Mapping[str, float] = field(default_factory=dict)
    """A smaller answer is a difference of large numbers, for which a relative tolerance would be unfair."""
    ascending: tuple[str, ...] = ()
    """Gauges that cannot be in another order, such as a least value and a last one."""
    agreement: float = 1e-4
    """How closely the methods must agree, relatively."""

    def draw(self, random: Random) -> dict[str, float]:
        return {datum.name: datum.draw(random) for datum in self.data}

    def predict(self, data: Data) -> Response:
        """Method A's response, rounded so that no later choice or digit depends on a machine's last bits."""
        return {name: significant(round(value, 9), 9) for name, value in self.method_a(data).items()}

    def datum(self, name: str) -> Datum:
        return next(datum for datum in self.data if datum.name == name)
