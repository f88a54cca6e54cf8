"""The options of a freeze, for the command line and the Launchpad alike."""

import math

from pydantic import BaseModel, Field

from flawline.errors import RefusedInput
from flawline.records import Json

PARTS = ("tune", "eval")
MOST_PER_PAPER = 1000
_ONLY_WITH_PATH = ("subset", "tune", "tune_list", "per_paper", "model", "budget_usd", "more_paths", "index_base")


class FreezeOptions(BaseModel):
    """With none set, a built-in split is generated and any other must be frozen already."""

    path: str | None = Field(default=None, description="A file or folder of items, or hf:OWNER/NAME.")
    seed: int | None = Field(default=None, description="Generate a fresh split; with papers' path, divide and plant.")
    size: int | None = Field(default=None, description="The number of items to generate.")
    hard: bool | None = Field(default=None, description="Generate items with the make-up of hard, and not of eval.")
    family: list[str] | None = Field(default=None, description="Twins: generate only these built-in families.")
    subset: str | None = Field(default=None, description="Papers: one subset of the FLAWS release, such as openai.")
    tune: int | None = Field(default=None, description="Papers: draw this many papers for tune; the rest are eval.")
    tune_list: str | None = Field(default=None, description="Papers: a file that lists the papers of tune.")
    part: str | None = Field(default=None, description="Papers: tune or eval, the side of the division to freeze.")
    per_paper: int | None = Field(default=None, description="Papers: the most errors to plant in each.")
    model: str | None = Field(default=None, description="Papers: plant errors with this model, and not by rule.")
    more_paths: list[str] | None = Field(default=None, description="Questions: further files or folders of them.")
    index_base: str | None = Field(default=None, description="Questions: 0 or 1, where a key is an index, or none.")
    budget_usd: float | None = Field(default=None, description="The most that the model's calls may cost.")
    budget_name: str | None = Field(default=None, description="Freezes that give the same name share one budget.")

    @property
    def divides(self) -> bool:
        return self.tune is not None or self.tune_list is not None

    def for_benchmark(self) -> Json:
        return self.model_dump(exclude_none=True, exclude={"path", "hard", "budget_usd", "budget_name"})

    def check(self) -> None:
        if self.path is None:
            for name in (name for name in _ONLY_WITH_PATH if getattr(self, name) is not None):
                raise RefusedInput(f"--{name.replace('_', '-')} needs --from.")
        elif self.family:
            raise RefusedInput("--family chooses among the built-in families, and cannot go with --from.")
        elif self.hard or (self.size is not None and not self.path.lower().endswith(".py")):
            raise RefusedInput(f"{'--hard' if self.hard else '--size'} generates items, and cannot go with --from.")
        if self.tune is not None and self.tune_list is not None:
            raise RefusedInput("Give --tune or --tune-list, not both.")
        if self.part not in (PARTS if self.divides else (None,)):
            raise RefusedInput("part is tune or eval, and goes with tune or tune_list.")
        if self.per_paper is not None and not 1 <= self.per_paper <= MOST_PER_PAPER:
            raise RefusedInput(f"--per-paper must be from 1 to {MOST_PER_PAPER:,}.")
        if self.budget_usd is not None and not (self.model and 0 <= self.budget_usd < math.inf):
            raise RefusedInput("--budget-usd is an amount of 0 or more, and goes with --model.")
