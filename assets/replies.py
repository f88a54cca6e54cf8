"""replies: ask the model, through the ledger."""

from collections.abc import Sequence

from assets.collection import Collection
from assets.planning import Plan, missing_entries, plan_asking
from assets.stage import Stage, total
from flawline._faults import NOT_FAULTS, described
from flawline._storable import storable
from flawline.contrasts.timing import TIME_LIMIT
from flawline.digests import canonical_json
from flawline.prompts import as_plain_text
from flawline.records import Item, Json, Reply
from flawline.registry import find_benchmark
from resources.calls import Caller, LedgerSession, completion_of
from resources.costs import UNBILLED, charges_of
from resources.declarations import record_declarations
from resources.event_loop import wait_for, work_through
from resources.models.catalog import is_model
from resources.progress import Log, progress
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, Partition
from schemas.run_options import RunOptions
from schemas.stored import ItemRecord, now
from schemas.tables import REPLIES

_BASELINE_WORKERS = 2


def _collect(partition: Partition, options: RunOptions, caller: Caller, log: Log) -> None:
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
    with progress(str(partition), len(turns), log) as advance:

        async def ask(job: tuple[int, Plan, Item]) -> None:
            _, plan, item = job
            plan.manifest.records[item.id] = await _ask(plan, item, caller)
            advance()

        wait_for(work_through(sorted(turns, key=lambda turn: turn[0]), ask, workers))


async def _ask(plan: Plan, item: Item, caller: Caller) -> ItemRecord:
    key, benchmark = plan.key, find_benchmark(plan.key.benchmark)
    session = LedgerSession(caller, key.benchmark, key.round, item, "answer", key.model, plan.variant.params)
    answer = (
        benchmark.ask if is_model(key.model) else benchmark.baselines[key.model.removeprefix(BASELINE_PREFIX)].answer
    )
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


def _rows(collection: Collection) -> list[Json]:
    return [_row(collection, record) for record in collection.asked.values()]


def _row(collection: Collection, record: ItemRecord) -> Json:
    entries = collection.entries(record)
    calls = [entry for entry in entries if "completion" in entry]
    completions = [completion_of(entry) for entry in calls]
    last = completions[-1] if completions else None
    billed = [completion for completion in completions if completion.status not in UNBILLED]
    usage = {
        name: total([getattr(completion, name) for completion in billed]) if billed else None
        for name in ("cost_usd", "latency_s", "input_tokens", "output_tokens")
    }
    messages = calls[0]["request"].get("messages") if calls else None
    limit = {TIME_LIMIT: calls[-1].get("timeout_s")} if calls and TIME_LIMIT in record.detail else {}
    is_imported = collection.key.model.startswith(IMPORT_PREFIX)
    imported = collection.benchmark.import_detail(collection.header.settings["model"]) if is_imported else {}
    return usage | {
        "item_id": record.item_id,
        "status": record.status,
        "text": record.text if record.text is not None else last.text if last else "",
        "cost_usd": 0.0 if collection.key.model.startswith(BASELINE_PREFIX) else usage["cost_usd"],
        "calls": len(calls),
        "error": record.error,
        "prompt": as_plain_text(messages) if messages else None,
        "reasoning": last.reasoning if last else None,
        "model_version": last.model_version if last else None,
        "asked_at": calls[-1]["at"] if messages else None,
        "detail": canonical_json(record.detail | limit | imported),
        "charges": charges_of(record.steps, entries),
    }


def _summarise(collection: Collection, rows: Sequence[Json]) -> Json:
    return {"cost_usd": total([row["cost_usd"] for row in rows if row["status"] not in (*UNBILLED, "not_asked")])}


STAGE = Stage(
    REPLIES,
    "The model's reply to each item, with its cost. A call that the ledger holds is never made again.",
    _rows,
    _collect,
    _summarise,
)
