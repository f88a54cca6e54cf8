"""Puts each pending item to the model or the baseline, through the ledger."""

from collections.abc import Awaitable, Callable, Sequence

from assets.evaluation.planner import Plan, missing_entries, plan_asking
from flawline._faults import NOT_FAULTS, described
from flawline._storable import storable
from flawline.benchmark import Session, Variant
from flawline.records import Item, Json, Reply
from flawline.registry import find_benchmark
from resources.calls import Caller, LedgerSession
from resources.event_loop import wait_for, work_through
from resources.models.catalog import is_model
from resources.progress import Log, progress
from resources.storage.declarations import record_declarations
from schemas.names import BASELINE_PREFIX, Partition
from schemas.options.run import RunOptions
from schemas.stored.manifests import ItemRecord, now

_BASELINE_WORKERS = 2


def collect_answers(partition: Partition, options: RunOptions, caller: Caller, log: Log) -> None:
    """Asks what the partition lacks, and writes its manifests."""
    record_declarations(caller.project)
    plans = plan_asking(caller.project, partition, options, caller.ledger)
    for plan in plans:
        if plan.pending and (missing := missing_entries(caller.project, plan.key, caller.ledger)):
            log(f"{missing} They are asked again.")
    _start_together(plans)
    # Saved first, so that after a crash the collection is known, and known to be unfinished.
    for plan in plans:
        caller.project.manifests.save(plan.manifest, "replies")
    try:
        ask_plans(plans, caller, log)
    finally:
        for plan in plans:
            caller.project.manifests.save(plan.manifest, "replies")


def _start_together(plans: Sequence[Plan]) -> None:
    """New collections of one run share their starting time, by which the report knows that they were interleaved."""
    started_at = now()
    for plan in plans:
        # Only a manifest that has been saved has a digest.
        if not plan.manifest.header.records_digest:
            plan.manifest.header = plan.manifest.header.model_copy(update={"started_at": started_at})


def ask_plans(plans: Sequence[Plan], caller: Caller, log: Log) -> None:
    """Fills in the plans' records. Collections take turns, so that a provider's drift favours none of them."""
    turns = [(turn, plan, item) for plan in plans for turn, item in enumerate(plan.pending)]
    if not turns:
        return
    partition = plans[0].key.partition
    # More items are under way than calls, so that a slot never waits for an item's other work.
    workers = 2 * caller.client(partition.model).model.concurrency if is_model(partition.model) else _BASELINE_WORKERS
    with progress(str(partition), len(turns), log, caller.activity, "answered") as advance:

        async def ask(job: tuple[int, Plan, Item]) -> None:
            _, plan, item = job
            plan.manifest.records[item.id] = await _ask(plan, item, caller)
            advance()

        wait_for(work_through(sorted(turns, key=lambda turn: turn[0]), ask, workers))


async def _ask(plan: Plan, item: Item, caller: Caller) -> ItemRecord:
    key, benchmark = plan.key, find_benchmark(plan.key.benchmark)
    session = LedgerSession(caller, key.benchmark, key.round, item, "answer", key.model, plan.variant.params)
    answer: Callable[[Json, Variant, Session], Awaitable[Reply]] = benchmark.ask
    if not is_model(key.model):
        answer = benchmark.baselines[key.model.removeprefix(BASELINE_PREFIX)].answer
    try:
        reply = await answer(item.inputs, plan.variant, session)
    except NOT_FAULTS:
        raise
    except Exception as error:
        reply = Reply("error", error=described(error))
    return ItemRecord(
        item_id=item.id,
        status=reply.status,
        is_final=session.is_final and reply.status not in ("error", "not_asked"),
        error=storable(reply.error),
        steps=session.steps,
        text=None if reply.text == session.last_text else storable(reply.text),
        detail=storable(reply.detail),
        timed_out_after_s=session.timed_out_after_s,
    )
