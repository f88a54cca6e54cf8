"""Each benchmark's items have probes of their own, since only the benchmark knows what its reference is."""

from importlib import import_module
from importlib.util import find_spec

from flawline.audit.bench import Bench, CannotAudit


async def probe_item(bench: Bench) -> None:
    benchmark = bench.task.settings["benchmark"]
    module = f"flawline.audit.items.of_{benchmark}"
    if find_spec(module) is None:
        raise CannotAudit(f"The audit has no reference answer for the items of {benchmark}.")
    await import_module(module).probe(bench)
