"""The options of a manuscript's check, which the command line and the Launchpad both fill."""

import math

from pydantic import BaseModel, Field

from flawline.errors import RefusedInput
from schemas.names import check_name

MOST_PLANTED = 200


class CheckOptions(BaseModel):
    path: str | None = Field(default=None, description="The manuscript. Default: where it was last read from.")
    shown_as: str | None = Field(default=None, description="The path as remarks give it. Default: as it is.")
    models: list[str] = Field(default=[], description="The models that may read it. With none, only the rules do.")
    variant: str = Field(default="single-pass", description="A variant of papers: how the models search.")
    round: str = Field(default="1", description="A new name asks afresh.")
    calibrate: int = Field(default=0, description="Plant this many errors in copies, and count how many are found.")
    budget_usd: float | None = Field(default=None, description="Stop calling the models before spending more.")

    def check(self) -> None:
        check_name("round", self.round)
        if not 0 <= self.calibrate <= MOST_PLANTED:
            raise RefusedInput(f"--calibrate must be a number of errors, at most {MOST_PLANTED}.")
        if self.budget_usd is not None and not 0 <= self.budget_usd < math.inf:
            raise RefusedInput("--budget-usd must be a number of dollars, 0 or more.")
