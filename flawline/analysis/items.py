"""What an item holds. Its key has all that grading needs, so a frozen split outlives the tasks that made it."""

from typing import Any

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

from flawline.records import Item

SOLUTION, RESULT, DATA_FOLDER = "solution.py", "result.json", "data"

Values = dict[str, Any]
"""By check: a field of `result.json`, or `file.csv:column`. An absent value has no entry, and NaN is None."""


class FigureSpec(BaseModel, frozen=True):
    file: str
    axis_titles: tuple[str, ...]
    legend: tuple[str, ...] = ()


class Brief(BaseModel, frozen=True):
    """What an agent is given."""

    instruction: str
    data_card: str
    files: dict[str, str]
    tables: dict[str, tuple[str, ...]] = {}
    """The CSV files to deliver, with their columns."""
    figure: FigureSpec | None = None

    @property
    def outputs(self) -> list[str]:
        return [RESULT, *self.tables, *([self.figure.file] if self.figure else [])]

    def thinned_files(self) -> dict[str, str]:
        """Without every third event. A result that was computed from the data then changes."""
        thinned = dict(self.files)
        for name, text in self.files.items():
            header, *rows = text.splitlines(keepends=True)
            if name.endswith(".csv"):
                thinned[name] = header + "".join(row for place, row in enumerate(rows) if place % 3 != 2)
        return thinned


class DecisionRule(BaseModel, frozen=True):
    """A verdict that must follow from the agent's own statistic, be that right or wrong."""

    statistic: str
    threshold: float
    at_or_above: str
    below: str


class Check(BaseModel, frozen=True):
    """Whole numbers, texts and flags must be equal; other numbers may differ by the larger tolerance."""

    name: str
    declares: tuple[str, ...]
    """The labels that a failure would get if the check alone named them."""
    relative: float = 1e-4
    absolute: float = 1e-6
    warns_of: str | None = None
    """For a compulsory flag: the label for leaving it down."""
    leaky_column: str | None = None
    rule: DecisionRule | None = None
    bounds: tuple[float, float] | None = None
    """In place of a tolerance: the number passes anywhere between these."""

    @model_serializer(mode="wrap")
    def _without_unset_bounds(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Items are hashed whole, so those that have no bounds must not gain the field."""
        return {name: value for name, value in serialise(self).items() if name != "bounds" or value is not None}

    @property
    def file(self) -> str:
        return self.name.partition(":")[0] if ":" in self.name else RESULT


class KnownMistake(BaseModel, frozen=True):
    """What the reference gives with one mistake in it: the values that change, and those that go missing."""

    label: str
    description: str
    changed: Values
    omitted: tuple[str, ...] = ()

    def values(self, expected: Values) -> Values:
        return {name: value for name, value in (expected | self.changed).items() if name not in self.omitted}


class Key(BaseModel, frozen=True):
    task: str
    tier: int
    traps: tuple[str, ...]
    checks: tuple[Check, ...]
    expected: Values
    mistakes: dict[str, KnownMistake]
    data_dependent: tuple[str, ...]
    """The fields of `result.json` that change when the data are thinned."""
    reference: str
    given: dict[str, Any]
    truth: dict[str, float] = {}
    """What the simulation put in."""


def brief_of(item: Item) -> Brief:
    return Brief.model_validate(item.inputs)


def key_of(item: Item) -> Key:
    return Key.model_validate(item.key)
