"""How far a long job has got: a line now and then in its log, or else a bar."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

FIRST_LINE_AFTER_S, LINE_EVERY_S = 10.0, 30.0

Log = Callable[[str], None]

shows_bars = ContextVar("shows_bars", default=False)
"""Set by the command line on a terminal. A run of the UI may have a terminal too, but nobody watches it."""


@contextmanager
def progress(
    title: str, total: int, log: Log, activity: Callable[[], str] | None = None, verb: str = "done"
) -> Iterator[Callable[[], None]]:
    """Yields the function to call as each item is done. `activity` says what else is going on."""
    done = 0

    def advance() -> None:
        nonlocal done
        done += 1
        move()

    def line() -> str:
        counts = f"{title}: {done} of {total} {verb}"
        return f"{counts}, {activity()}." if activity else f"{counts}."

    with _bar(title, total) if shows_bars.get() else _repeated(lambda: log(line())) as move:
        try:
            yield advance
        except BaseException as error:
            is_interrupted = not isinstance(error, Exception)
            if is_interrupted and activity:
                log(f"{title}: stopped with {done} of {total} {verb}, which are kept.")
            raise


@contextmanager
def _repeated(report: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """By the clock, so that a server which hangs is not met with silence."""
    has_ended = threading.Event()

    def repeat() -> None:
        wait_s = FIRST_LINE_AFTER_S
        while not has_ended.wait(wait_s):
            report()
            wait_s = LINE_EVERY_S

    thread = threading.Thread(target=repeat, name="flawline-progress", daemon=True)
    thread.start()
    try:
        yield lambda: None
    finally:
        has_ended.set()
        thread.join()


@cache
def _bars() -> "Progress":
    """One display, since the bars of models that run side by side end in any order."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)


@contextmanager
def _bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    bars = _bars()
    task = bars.add_task(title, total=total)
    bars.start()
    try:
        yield lambda: bars.advance(task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
