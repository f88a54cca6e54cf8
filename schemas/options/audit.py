"""The options of an audit, which the command line and the Launchpad both fill."""

import math

from pydantic import BaseModel, Field

from flawline.errors import RefusedInput
from schemas.names import check_name

DEFAULT_TIMEOUT_S = 300.0
_LONGEST_S = 86_400


class AuditOptions(BaseModel):
    path: str | None = Field(default=None, description="The tasks. Default: where the suite was last read from.")
    model: str | None = Field(default=None, description="A model that proposes shortcuts, near misses and solutions.")
    more_models: list[str] = Field(default=[], description="Further models, each of which is asked the same.")
    round: str = Field(default="1", description="A new name tries everything afresh.")
    timeout_s: float = Field(default=DEFAULT_TIMEOUT_S, description="The most that a solution or a grader is given.")
    install: bool = Field(default=False, description="With no Docker: download the packages that tasks install.")
    budget_usd: float | None = Field(default=None, description="Stop calling the model before spending more.")
    rebuild_only: bool = Field(default=False, description="Read and try nothing: only rebuild the tables.")

    def all_models(self) -> list[str]:
        return list(dict.fromkeys(name for name in (self.model, *self.more_models) if name))

    def check(self) -> None:
        check_name("round", self.round)
        if not 0 < self.timeout_s <= _LONGEST_S:
            raise RefusedInput(f"--timeout must be above 0 and at most {_LONGEST_S} seconds.")
        if self.budget_usd is not None and not 0 <= self.budget_usd < math.inf:
            raise RefusedInput("--budget-usd must be a number of dollars, 0 or more.")
