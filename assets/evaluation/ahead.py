"""Asks the models of one command side by side, ahead of their Dagster runs, which can only go one at a time."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial

from assets.budgets import budget_of
from assets.evaluation.answers import ask_pending, begin_plans, models_of, progress_of, save_plans
from assets.evaluation.planner import Work
from resources.calls import Caller
from resources.event_loop import first_done, under_way
from resources.progress import Log
from resources.project import Project
from schemas.names import Partition

_STOPS: ContextVar[Mapping[Partition, list[str]] | None] = ContextVar("stops", default=None)


def stops_if_asked_ahead(partition: Partition) -> list[str] | None:
    """Why its models were stopped, if any was. None if the partition has still to be asked."""
    return (_STOPS.get() or {}).get(partition)


@dataclass
class _Asking:
    partition: Partition
    caller: Caller
    models: list[str]
    ending: ExitStack
    """Ends the calls, saves the manifests and frees the partition."""


@contextmanager
def asked_ahead(project: Project, work: Work, log: Log) -> Iterator[Iterator[Partition]]:
    """Starts the calls. Yields these partitions as each has been asked, and is ready for its run."""
    asking: dict[Future[None], _Asking] = {}
    stops: dict[Partition, list[str]] = {}
    callers: dict[str | None, Caller] = {}
    idle = []
    with ExitStack() as stack:
        stack.callback(_STOPS.reset, _STOPS.set(stops))
        # In one order, so that two commands cannot each hold what the other waits for.
        for partition, options in sorted(work.items(), key=lambda each: each[0]):
            # Partitions under one budget share their clients, and so each model's concurrency and pauses.
            if options.budget_name not in callers:
                callers[options.budget_name] = stack.enter_context(Caller(project, budget=budget_of(project, options)))
            caller, ending = callers[options.budget_name], stack.enter_context(ExitStack())
            waiting = partial(log, f"Waiting for another run of {partition} to end.")
            ending.enter_context(project.lock(*partition, on_wait=waiting))
            plans = begin_plans(partition, options, caller, log)
            if not any(plan.pending for plan in plans):
                ending.close()
                idle.append(partition)
                continue
            ending.callback(save_plans, plans, caller)
            advance = ending.enter_context(progress_of(plans, caller, log))
            future = ending.enter_context(under_way(ask_pending(plans, caller, advance)))
            asking[future] = _Asking(partition, caller, models_of(plans), ending)

        def as_they_end() -> Iterator[Partition]:
            yield from idle
            while asking:
                future = first_done(asking)
                if future.exception():
                    # The others are being paid for, and meet a full disk by themselves.
                    for other in asking:
                        first_done([other])
                    future.result()
                ended = asking.pop(future)
                ended.ending.close()
                stops[ended.partition] = ended.caller.stops(ended.models)
                yield ended.partition

        yield as_they_end()
