"""Batches around a stage's calls: those that have ended are collected before it, and new ones are sent after it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from resources.batches.collector import collect_ended
from resources.batches.providers import batching_backend
from resources.batches.sender import send_queued
from resources.calls import Caller
from resources.progress import Log
from schemas.names import Partition
from schemas.options.run import RunOptions
from schemas.stored.ledger import Role


@contextmanager
def with_batches(
    caller: Caller, partition: Partition, models: Sequence[str], role: Role, options: RunOptions, log: Log
) -> Iterator[None]:
    """A run that did not ask for batches still collects them, and never makes a call that one holds."""
    if caller.is_offline:
        yield
        return
    collect_ended(caller, partition.benchmark, models, [role], log)
    if options.batch:
        caller.queue = {}
        for name in models:
            if not batching_backend(caller.client(name).backend):
                log(f"Batches do not apply to {name}: only OpenAI and Anthropic take them. It is called directly.")
    try:
        yield
        send_queued(caller, partition, options, log)
    finally:
        caller.queue = None
