"""One task, from frozen to probed."""

from functools import cache
from pathlib import Path

from flawline.audit.bench import Bench, CannotAudit, Runner
from flawline.audit.folders.probes import probe_folder
from flawline.audit.functions.probes import probe_function
from flawline.audit.items.probes import probe_item
from flawline.audit.records import Probing
from flawline.audit.tasks import Task
from flawline.benchmark import Session
from flawline.digests import digest, digest_bytes

_PROBES = {"function": probe_function, "harbor": probe_folder, "terminal-bench": probe_folder, "item": probe_item}


@cache
def probes_version() -> str:
    """A task is probed again when this changes. Runs and replies that are still wanted come from the ledger."""
    sources = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".sh", ".txt"))
    return digest([digest_bytes(path.read_bytes()) for path in sources])[:16]


async def probe(task: Task, runner: Runner, session: Session, model: str | None = None) -> Probing:
    bench = Bench(task, runner, session, model)
    try:
        await _PROBES[task.layout](bench)
    except CannotAudit as obstacle:
        return bench.probing(str(obstacle))
    except RecursionError:
        return bench.probing("Its source is nested too deeply to be analysed.")
    return bench.probing()
