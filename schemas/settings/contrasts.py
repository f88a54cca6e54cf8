"""`[contrasts.NAME]` in `flawline.toml`, and the stored record of when each was declared."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, model_validator

from flawline.contrasts import Contrast, Side
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks, find_benchmark
from schemas.names import check_name
from schemas.settings.section import Section
from schemas.stored.manifests import FORMAT


def _as_name(kind: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        value = str(value) if type(value) is int else value
        try:
            return check_name(kind, value) if isinstance(value, str) else value
        except RefusedInput as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(check)


_Variant = Annotated[str | None, _as_name("variant")]
_Round = Annotated[str | None, _as_name("round")]


class SideSettings(Section, frozen=True):
    model: Annotated[str, _as_name("model")]
    variant: _Variant = None
    round: _Round = None


_Side = Annotated[SideSettings, BeforeValidator(lambda value: {"model": value} if isinstance(value, str) else value)]


class ContrastSettings(Section, frozen=True):
    """`variant` and `round` hold for a side that names none. With no `split`, the contrast holds on every split."""

    benchmark: str
    first: _Side
    second: _Side
    metric: str | None = None
    split: Annotated[str | None, _as_name("split")] = None
    variant: _Variant = None
    round: _Round = None

    @model_validator(mode="after")
    def _can_be_tested(self) -> Self:
        if self.benchmark not in benchmarks():
            raise ValueError(f"there is no benchmark {self.benchmark!r}.{suggest(self.benchmark, benchmarks())}")
        contrast = self.resolved()
        rates = [metric.name for metric in find_benchmark(self.benchmark).metrics if metric.is_rate]
        if contrast.metric not in rates:
            raise ValueError(
                f"{self.benchmark} has no rate named {contrast.metric!r}.{suggest(contrast.metric, rates)}"
            )
        if contrast.first == contrast.second:
            raise ValueError("first and second are the same model, variant and round")
        return self

    def resolved(self) -> Contrast:
        """With every default filled in, so that what is stored does not depend on a later release's defaults."""
        benchmark = find_benchmark(self.benchmark)
        first, second = (
            Side(
                side.model, side.variant or self.variant or benchmark.variants[0].name, side.round or self.round or "1"
            )
            for side in (self.first, self.second)
        )
        return Contrast(self.benchmark, self.split, self.metric or benchmark.metrics[0].name, first, second)


class Declaration(BaseModel, frozen=True):
    """A contrast, from the first run that found it in the settings until the first that did not."""

    name: str
    contrast: Contrast
    declared_at: str
    withdrawn_at: str | None = None


class Declarations(BaseModel, frozen=True):
    format: int = FORMAT
    declarations: list[Declaration]
