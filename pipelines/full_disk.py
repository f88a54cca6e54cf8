"""A full disk, however it shows: Dagster and the databases each wrap it in errors of their own."""

import errno
import re

MESSAGE = (
    "The disk is full (No space left on device), so nothing more is asked. Every reply that was paid for is kept: "
    "free some space, and repeat the command."
)
_SIGNS = re.compile(r"No space left on device|database or disk is full|Disk quota exceeded|disk I/O error")


def is_full_disk(error: BaseException | None) -> bool:
    return any(
        getattr(each, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or tells_of_full_disk(str(each))
        for each in causes_of(error)
    )


def causes_of(error: BaseException | None) -> list[BaseException]:
    """The error and all that led to it. One that is raised again from its own effect makes the chain a ring."""
    causes: list[BaseException] = []
    while error is not None and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    return causes


def tells_of_full_disk(message: str) -> bool:
    return _SIGNS.search(message) is not None
