"""The options of a run. The command line, the Launchpad and the schedule all fill these."""

from pydantic import BaseModel, Field

from flawline.errors import RefusedInput
from schemas.names import check_name

MAX_REPEATS = 100


class RunOptions(BaseModel):
    """With none set, a run finishes the partition's collections, or else starts the first variant, round 1."""

    variants: list[str] = Field(default=[], description="Ways of asking. Default: the benchmark's first.")
    repeats: int | None = Field(default=None, description="Ask this many times, as rounds 1, 2, ...")
    round: str | None = Field(default=None, description="The name of the round. A new name asks afresh.")
    limit: int | None = Field(default=None, description="Ask only the first items, keeping pairs whole.")
    budget_usd: float | None = Field(default=None, description="Stop before spending more, judges included.")
    budget_name: str | None = Field(
        default=None, description="Runs with one name share one budget. Default: the backfill, or else the run."
    )
    night_budget_usd: float | None = Field(
        default=None, description="Set by the schedule: the whole round's budget, of which budget_usd is a share."
    )
    batch: bool = Field(default=False, description="Send calls as a batch, at half the price. A later run collects it.")
    collect_only: bool = Field(default=False, description="Set by the sensor: collect and judge, and ask nothing new.")
    dry_run: bool = Field(default=False, description="Only say what would be asked, and at what cost.")
    offline: bool = Field(default=False, description="Use stored replies, and call nothing.")
    rebuild_only: bool = Field(default=False, description="Rebuild outdated tables, and ask nothing new.")

    def check(self) -> None:
        if self.repeats is not None and not 1 <= self.repeats <= MAX_REPEATS:
            raise RefusedInput(f"repeats must lie between 1 and {MAX_REPEATS}, but is {self.repeats}.")
        if self.limit is not None and self.limit < 1:
            raise RefusedInput(f"limit must be at least 1, but is {self.limit}.")
        if self.budget_usd is not None and not 0 <= self.budget_usd < float("inf"):
            raise RefusedInput(f"The budget must be an amount of dollars, but is {self.budget_usd}.")
        if self.round is not None:
            check_name("round", self.round)

    def names_collections(self) -> bool:
        return bool(self.variants) or any(value is not None for value in (self.repeats, self.round, self.limit))

    def rounds(self) -> list[str]:
        """Repeats of a named round R are R, R-2, R-3."""
        numbers = range(2, (self.repeats or 1) + 1)
        if self.round in (None, "1"):
            return ["1", *map(str, numbers)]
        return [str(self.round), *(f"{self.round}-{number}" for number in numbers)]
