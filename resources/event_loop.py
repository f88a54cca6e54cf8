"""One event loop for the process, on a thread of its own.

LiteLLM keeps its connections per loop, and Ctrl-C must reach the main thread and not some task.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

Result = TypeVar("Result")
Job = TypeVar("Job")
_CANCELLING_S = 10
_WAKE_EVERY_S = 0.2
_FAILURES: ContextVar[Sequence[Exception]] = ContextVar("failures", default=())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="flawline-calls", daemon=True).start()
    return loop


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    """If the wait is interrupted, the work is cancelled and has ended before this raises."""
    with under_way(work) as future:
        return first_done([future]).result()


@contextmanager
def under_way(work: Coroutine[Any, Any, Result]) -> Iterator[Future[Result]]:
    """Starts the work. On leaving, it is cancelled if need be, and has ended."""
    has_ended = threading.Event()

    async def run() -> Result:
        try:
            return await work
        finally:
            has_ended.set()

    future = asyncio.run_coroutine_threadsafe(run(), _loop())
    try:
        yield future
    finally:
        future.cancel()
        has_ended.wait(_CANCELLING_S)


def first_done(futures: Collection[Future[Result]]) -> Future[Result]:
    # Python acts on Ctrl-C only when this thread wakes. The signal may reach another thread, and polars' handler has
    # the kernel resume an endless wait.
    while True:
        for future in wait(futures, _WAKE_EVERY_S, FIRST_COMPLETED).done:
            return future


def is_winding_down() -> bool:
    """Whether another job of the caller's `work_through` has failed, on a full disk for instance."""
    return bool(_FAILURES.get())


async def work_through(jobs: Iterable[Job], do: Callable[[Job], Awaitable[None]], workers: int) -> None:
    """After a failure no job is started, but those under way finish: their calls are already being paid for."""
    waiting, failures = iter(jobs), list[Exception]()
    _FAILURES.set(failures)

    async def worker() -> None:
        for job in waiting:
            if failures:
                return
            try:
                await do(job)
            except Exception as error:
                failures.append(error)
            await asyncio.sleep(0)  # A job that only replays never waits, and could not be cancelled.

    async with asyncio.TaskGroup() as group:
        for _ in range(workers):
            group.create_task(worker())
    if failures:
        raise failures[0]
