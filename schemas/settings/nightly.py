"""`[nightly]` in `flawline.toml`."""

import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import Field, field_validator

from flawline.errors import suggest
from schemas.settings.section import Dollars, Names, Section

ROUND_PREFIX = "nightly-"


class NightlySettings(Section, frozen=True):
    """An empty list means the default: the configured models, every benchmark, its first variant, its headline."""

    models: Names = []
    benchmarks: Names = []
    variants: Names = []
    metrics: Names = []
    split: str = "tune"
    limit: Annotated[int, Field(ge=1)] | None = None
    budget_usd: Dollars | None = None
    batch: bool = False
    time: datetime.time = datetime.time(2)
    timezone: str = "UTC"
    reference: str | None = None
    """The round that each night is compared with. Default: each model's first night."""
    webhook: Annotated[str, Field(pattern="^https?://")] | None = None
    webhook_env: str | None = None

    @field_validator("time", mode="before")
    @classmethod
    def _is_a_time_of_day(cls, given: object) -> object:
        if not isinstance(given, str | datetime.time):
            raise ValueError('write a time of day, such as "02:30"')
        return f"0{given}" if isinstance(given, str) and given[1:2] == ":" else given

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            hint = suggest(name, available_timezones())
            raise ValueError(f"{name!r} is not a time zone such as Europe/Paris.{hint * ('mean' in hint)}") from None
        return name

    def round_at(self, moment: datetime.datetime) -> str:
        return f"{ROUND_PREFIX}{moment.astimezone(ZoneInfo(self.timezone)).date()}"

    def starts_between(self, first: datetime.datetime, last: datetime.datetime) -> list[datetime.datetime]:
        zone = ZoneInfo(self.timezone)
        days = (first.astimezone(zone).date() + datetime.timedelta(n) for n in range((last - first).days + 2))
        starts = (datetime.datetime.combine(day, self.time, zone) for day in days)
        return [start for start in starts if first <= start <= last]
