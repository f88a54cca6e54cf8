"""A variant's settings: what an episode may spend."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from flawline.benchmark import Variant
from flawline.errors import RefusedInput
from flawline.sandbox import Limits

_DISK_MB = 64


class Budgets(BaseModel, frozen=True):
    max_steps: Annotated[int, Field(ge=1, le=200)] = 15
    """Calls to the model."""
    episode_s: Annotated[int, Field(ge=1)] = 3600
    """The calls' and the runs' own times added up, without any queuing."""
    cpu_s: Annotated[int, Field(ge=1, le=86_400)] = 60
    time_s: Annotated[int, Field(ge=1, le=86_400)] = 180
    memory_mb: Annotated[int, Field(ge=256, le=2**20)] = 2048
    output_chars: Annotated[int, Field(ge=200, le=1_000_000)] = 6000
    """How much of each of a run's two streams is shown and kept."""
    protocol: Literal["auto", "native", "text"] = "auto"
    plan_steps: Annotated[int, Field(ge=1, le=50)] = 5

    @property
    def limits(self) -> Limits:
        return Limits(time_s=self.time_s, cpu_s=self.cpu_s, memory_mb=self.memory_mb, disk_mb=_DISK_MB)


def budgets_of(variant: Variant) -> Budgets:
    try:
        return Budgets.model_validate(variant.settings)
    except ValidationError as error:
        problem = error.errors()[0]
        raise RefusedInput(f"{problem['loc'][0]} is {problem['input']!r}: {problem['msg'].lower()}.") from None
