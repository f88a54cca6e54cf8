"""Puts each pending item to the model or the baseline, through the ledger."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain

from assets.evaluation.batching import with_batches
from assets.evaluation.collection_settings import asked_models
from assets.evaluation.planner import Plan, missing_entries, plan_asking
from flawline._faults import NOT_FAULTS, described
from flawline._storable import storable
from flawline.benchmark import Session, Variant
from flawline.records import Item, Json, Reply
from flawline.registry import find_benchmark
from resources.calls import Caller
from resources.event_loop import wait_for
from resources.models.catalog import is_agent, is_model
from resources.progress import Log, progress
from resources.session import LedgerSession, work_through_items
from resources.storage.declarations import record_declarations
from schemas.names import BASELINE_PREFIX, Partition
from schemas.options.run import RunOptions
from schemas.stored.manifests import ItemRecord, now

_BASELINE_WORKERS = 2


def collect_answers(partition: Partition, options: RunOptions, caller: Caller, log: Log) -> None:
    """Asks what the partition lacks, and writes its manifests."""
    plans = begin_plans(partition, options, caller, log)
    for plan in plans:
        is_asked = plan.pending and is_model(partition.model)
        if options.batch and is_asked and not find_benchmark(partition.benchmark).is_single_call(plan.variant):
            log(f"Batches do not apply to {plan.key.variant}, which takes several calls. It is asked directly.")
    try:
        asking = caller.replaying() if options.collect_only else nullcontext()
        with with_batches(caller, partition, models_of(plans), "answer", options, log), asking:
            ask_plans(plans, caller, log)
    finally:
        save_plans(plans, caller)


def begin_plans(partition: Partition, options: RunOptions, caller: Caller, log: Log) -> list[Plan]:
    record_declarations(caller.project)
    plans = plan_asking(caller.project, partition, options, caller.ledger)
    for plan in plans:
        if plan.pending and (missing := missing_entries(caller.project, plan.key, caller.ledger)):
            log(f"{missing} They are asked again.")
    _start_together(plans)
    # Saved first, so that after a crash the collection is known, and known to be unfinished.
    save_plans(plans, caller)
    return plans


def save_plans(plans: Sequence[Plan], caller: Caller) -> None:
    for plan in plans:
        caller.project.manifests.save(plan.manifest, "replies")


def models_of(plans: Sequence[Plan]) -> list[str]:
    """Those that the pending items call."""
    pending = [plan for plan in plans if plan.pending]
    names = (asked_models(find_benchmark(plan.key.benchmark), plan.key.model, plan.variant) for plan in pending)
    return list(dict.fromkeys(chain.from_iterable(names)))


def _start_together(plans: Sequence[Plan]) -> None:
    """New collections of one run share their starting time, by which the report knows that they were interleaved."""
    started_at = now()
    for plan in plans:
        # Only a manifest that has been saved has a digest.
        if not plan.manifest.header.records_digest:
            plan.manifest.header = plan.manifest.header.model_copy(update={"started_at": started_at})


def ask_plans(plans: Sequence[Plan], caller: Caller, log: Log) -> None:
    """Fills in the plans' records."""
    if any(plan.pending for plan in plans):
        with progress_of(plans, caller, log) as advance:
            wait_for(ask_pending(plans, caller, advance))


def progress_of(plans: Sequence[Plan], caller: Caller, log: Log) -> AbstractContextManager[Callable[[], None]]:
    items = sum(len(plan.pending) for plan in plans)
    return progress(str(plans[0].key.partition), items, log, partial(caller.activity, models_of(plans)), "answered")


async def ask_pending(plans: Sequence[Plan], caller: Caller, advance: Callable[[], None]) -> None:
    """Of one partition. Its collections take turns, so that a provider's drift favours none of them."""
    turns = [(turn, plan, item) for plan in plans for turn, item in enumerate(plan.pending)]
    model = plans[0].key.model
    # More items are under way than calls, so that a slot never waits for an item's other work.
    workers = 2 * caller.client(model).model.concurrency if is_model(model) else _BASELINE_WORKERS

    async def ask(job: tuple[int, Plan, Item]) -> LedgerSession:
        _, plan, item = job
        key = plan.key
        session = LedgerSession(caller, key.benchmark, key.round, item, "answer", key.model, plan.variant.params)
        session.may_be_batched = find_benchmark(key.benchmark).is_single_call(plan.variant)
        plan.manifest.records[item.id] = await _ask(plan, item, session)
        return session

    await work_through_items(sorted(turns, key=lambda turn: turn[0]), ask, workers, advance)


async def _ask(plan: Plan, item: Item, session: LedgerSession) -> ItemRecord:
    key, benchmark = plan.key, find_benchmark(plan.key.benchmark)
    answer: Callable[[Json, Variant, Session], Awaitable[Reply]] = benchmark.ask
    if not is_model(key.model):
        answer = benchmark.baselines[key.model.removeprefix(BASELINE_PREFIX)].answer
    elif is_agent(session.caller.project.config, key.model):
        answer = benchmark.ask_agent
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
