"""Each benchmark's items have probes of their own, since what a reference answer is differs from one to the next."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from flawline.audit.bench import Bench, CannotAudit


def probes_of(benchmark: str) -> ModuleType:
    """It has `probe(bench)`, and `meets(case, scoring)` if its trials name a scoring."""
    module = f"flawline.audit.items.of_{benchmark}"
    if find_spec(module) is None:
        raise CannotAudit(f"The audit has no reference answer for the items of {benchmark}.")
    return import_module(module)


async def probe_item(bench: Bench) -> None:
    await probes_of(bench.task.settings["benchmark"]).probe(bench)
