"""Makes a Python process see the seed and the clock of the condition under trial."""

import os
import sys
import time
from typing import Any


def _move_clock(seconds: float) -> None:
    import datetime

    real_time, real_datetime = time.time, datetime.datetime

    class _AnyDatetime(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real_datetime)

    class Later(real_datetime, metaclass=_AnyDatetime):  # type: ignore[valid-type,misc]
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return real_datetime.fromtimestamp(time.time(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.timezone.utc).replace(tzinfo=None)  # noqa: UP017

    def from_now(convert: Any) -> Any:
        return lambda moment=None: convert(time.time() if moment is None else moment)

    real_strftime = time.strftime
    vars(time).update(
        time=lambda: real_time() + seconds,
        time_ns=lambda: int(time.time() * 1e9),
        localtime=from_now(time.localtime),
        gmtime=from_now(time.gmtime),
        strftime=lambda form, moment=None: real_strftime(form, moment or time.localtime()),
    )
    Later.__name__ = Later.__qualname__ = "datetime"
    vars(datetime).update(datetime=Later)


if "FLAWLINE_DAYS_AHEAD" in os.environ:
    import random

    # Each program gets a seed of its own, as it would unseeded, but the same one at every replay.
    random.seed(os.environ["PYTHONHASHSEED"] + " ".join(getattr(sys, "orig_argv", ())[1:]))
    if days := int(os.environ["FLAWLINE_DAYS_AHEAD"]):
        _move_clock(days * 86400)
