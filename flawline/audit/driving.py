"""What the runners share: the programs that they copy in, and the environment of a condition."""

from functools import cache
from importlib.resources import files

from flawline.audit.records import Condition


@cache
def driver(name: str) -> bytes:
    return files("flawline.audit.drivers").joinpath(name).read_bytes()


def environment_of(condition: Condition) -> dict[str, str]:
    return {
        "PYTHONHASHSEED": str(condition.seed),
        "TZ": condition.zone,
        "FLAWLINE_DAYS_AHEAD": str(condition.days_ahead),
    }
