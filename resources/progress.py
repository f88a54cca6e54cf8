"""A progress bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_EVERY_S = 30

Log = Callable[[str], None]


@contextmanager
def progress(title: str, total: int, log: Log) -> Iterator[Callable[[], None]]:
    """Yields the function to call as each item is done."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
        )
        with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
            task = bar.add_task(title, total=total)
            yield lambda: bar.advance(task)
        return
    done, logged_at = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, logged_at
        done += 1
        if time.monotonic() - logged_at > _LOG_EVERY_S:
            logged_at = time.monotonic()
            log(f"{title}: {done} of {total}")

    yield advance
