"""How a hard task is written down.

Its folder holds `instruction.txt`, `data_card.txt` and `reference.py`, which are the same for every instance. Its
`__init__.py` holds the simulation and a `HardTask`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd
from numpy.random import RandomState

from flawline.analysis.task import Mistake

SIGNAL = "signal"
"""In a line-up, beside the traps: the instance of a search has a signal."""
_SHARED_IMPORT = "from flawline.analysis._hard.shared_code import "
_RUNNING = """

result = analyse(lambda name: pd.read_csv(f"data/{name}"))
with open("result.json", "w") as file:
    json.dump(result, file, indent=1)
"""


@dataclass(frozen=True)
class Experiment:
    """`truth` is the value that the simulation gave the quantity asked for."""

    tables: Mapping[str, pd.DataFrame]
    truth: float


@dataclass(frozen=True)
class HardTask:
    id: str
    quantity: str
    """The field of `result.json` that holds the measurement."""
    simulate: Callable[[RandomState, Collection[str]], Experiment]
    """Takes one entry of `line_up`."""
    oversights: Mapping[str, Mistake]
    """By trap: the edit that makes the reference blind to it."""
    line_up: Sequence[tuple[str, ...]]
    """What the instances have in them, in turn."""
    is_search: bool = False
    """If so, a significance and a verdict are asked for too."""
    fixed_tolerance: float | None = None
    """Relative, for a quantity that is asked for without an uncertainty."""

    def text(self, name: str) -> str:
        folder = self.id.removeprefix("h-").replace("-", "_")
        return files(f"{__package__}.tasks").joinpath(folder, name).read_text(encoding="utf-8")

    def source(self, blind_to: Collection[str] = ()) -> str:
        """The reference's functions, with the shared code in place of its import."""
        source = self.text("reference.py")
        for trap in blind_to:
            source = self.oversights[trap].made_in(source)
        own = [line for line in source.splitlines(keepends=True) if not line.startswith(_SHARED_IMPORT)]
        shared = files(__package__).joinpath("shared_code.py").read_text(encoding="utf-8")
        return f"{shared}\n\n{''.join(own)}"

    def script(self, blind_to: Collection[str] = ()) -> str:
        """As an agent would hand it in."""
        return f"import json\n{self.source(blind_to)}{_RUNNING}"


def oversight(description: str, right: str, wrong: str) -> Mistake:
    return Mistake("effect_overlooked", description, right, wrong)
