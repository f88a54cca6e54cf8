"""How a task is written down.

Its folder holds `instruction.txt`, `data_card.txt` and `reference.py`. Its `__init__.py` holds a `Task`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import pandas as pd
from numpy.random import RandomState

from flawline.analysis.items import Check, FigureSpec, Values


@dataclass(frozen=True)
class Mistake:
    """One edit of the reference's source: `right`, which occurs once, becomes `wrong`."""

    label: str
    description: str
    right: str
    wrong: str

    def made_in(self, script: str) -> str:
        if script.count(self.right) != 1:
            raise ValueError(f"{self.right!r} is in the reference {script.count(self.right)} times, not once")
        return script.replace(self.right, self.wrong)


@dataclass(frozen=True)
class Instance:
    """`given` fills the texts' placeholders, and is handed to the reference."""

    data: Mapping[str, pd.DataFrame]
    given: dict[str, Any] = field(default_factory=dict)
    truth: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    id: str
    draw: Callable[[RandomState], Instance]
    checks: Sequence[Check]
    mistakes: Mapping[str, Mistake]
    figure: FigureSpec | None = None
    traps: Sequence[str] = ()
    supplied: Mapping[str, str] = field(default_factory=dict)
    """Further files for the agent: their names, and the texts in the task's folder that they are made from."""
    is_telling: Callable[[Values], bool] = lambda expected: True
    """Whether an instance with these answers springs the trap. If not, another is drawn."""
    from_events: Callable[[pd.DataFrame], Instance] | None = None
    """For a task that can be set on real events."""

    @property
    def tier(self) -> int:
        return int(self.id[1])

    @property
    def tables(self) -> dict[str, tuple[str, ...]]:
        columns = [check.name.split(":") for check in self.checks if ":" in check.name]
        return {file: tuple(column for owner, column in columns if owner == file) for file, _ in columns}

    def text(self, name: str) -> str:
        return files("flawline.analysis.tasks").joinpath(self.id.replace("-", "_"), name).read_text(encoding="utf-8")


def checks(names: str, *declares: str, **settings: Any) -> list[Check]:
    """Checks alike in all but their `names`, which spaces separate."""
    return [Check(name=name, declares=declares, **settings) for name in names.split()]
