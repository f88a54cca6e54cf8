"""replies: ask the model, through the ledger."""

from collections.abc import Sequence

import dagster as dg

from assets.budgets import budget_of, with_budget_name
from assets.evaluation import grades, judgements
from assets.evaluation.ahead import stops_if_asked_ahead
from assets.evaluation.answers import collect_answers
from assets.evaluation.collection import Collection
from assets.evaluation.items import ensure_items, report_items
from assets.evaluation.planner import selected_collections
from assets.evaluation.readiness import check_ready, estimate
from assets.evaluation.stage_asset import build, build_within, stage_asset
from assets.settings import settings_key
from assets.tables.builder import Stage
from assets.tables.stopping import failure_of
from assets.tables.table_asset import Events, leave_unchanged
from flawline._long_texts import parts_of
from flawline._storable import storable
from flawline.benchmark import Benchmark
from flawline.contrasts.timing import TIME_LIMIT
from flawline.digests import canonical_json
from flawline.prompts import as_plain_text
from flawline.records import Json
from resources.dagster_resources import (
    LedgerResource,
    ModelsResource,
    ProjectResource,
    RunOptionsResource,
    SandboxResource,
    caller_of,
    partition_of,
)
from resources.progress import Log
from resources.project import Project
from resources.storage.costs import UNBILLED, charges_of, total
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, Partition, check_name
from schemas.options.run import RunOptions
from schemas.stored.manifests import ItemRecord
from schemas.tables import REPLIES


def replies_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    by_split = dg.MultiToSingleDimensionPartitionMapping("split")
    items = dg.AssetDep([benchmark.name, "items"], partition_mapping=by_split)

    @stage_asset(benchmark, STAGE, deps=[items, settings_key(benchmark.name)])
    def replies(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        options: RunOptionsResource,
        models: ModelsResource,
        ledger: LedgerResource,
        sandbox: SandboxResource,
    ) -> Events:
        """The model's reply to each item, with its cost. A call that the ledger holds is never made again."""
        partition = partition_of(benchmark.name, context.partition_key)
        options.check()
        check_name("model", partition.model)
        if options.dry_run:
            context.log.info(f"Dry run. {partition}: {estimate(project.open(), partition, options)}.")
            yield from leave_unchanged(context)
            return

        opened = project.hold(partition, context.log.warning)
        report_items(context, opened, partition.without_model, ensure_items(opened, partition.without_model))
        check_ready(opened, partition, options)
        _warn_of_those_left_alone(opened, partition, options, context.log.warning)
        named = with_budget_name(context, options)
        budget, stops = budget_of(opened, named), stops_if_asked_ahead(partition)
        if stops is None:
            with caller_of(opened, models, ledger, sandbox, budget, options.offline) as caller:
                collect_answers(partition, named, caller, context.log.info)
            stops = caller.stops()
        yield from build(context, STAGE, project, partition)
        if stops:
            build_within(context, [grades.STAGE], opened, partition)
            with caller_of(opened, models, ledger, sandbox, budget, options.offline) as judges:
                judgements.collect_judgements(partition, named, judges, context.log.info)
            build_within(context, [judgements.STAGE, *judgements.LATER_STAGES], opened, partition)
            raise failure_of([*stops, *judges.stops()])

    return replies


def _warn_of_those_left_alone(project: Project, partition: Partition, options: RunOptions, log: Log) -> None:
    if options.names_collections() or options.rebuild_only:
        return
    selected = selected_collections(project, partition, options)
    for key in project.manifests.collections(partition):
        if key not in selected:
            log(f"{key} has other settings now. To ask it again, name its variant and round.")


def _rows(collection: Collection) -> list[Json]:
    return [_row(collection, record) for record in collection.asked.values()]


def _row(collection: Collection, record: ItemRecord) -> Json:
    entries = collection.entries(record)
    calls = [entry for entry in entries if entry.completion]
    completions = [entry.reply for entry in calls]
    last = completions[-1] if completions else None
    billed = [completion for completion in completions if completion.status not in UNBILLED]
    usage = {
        name: total([getattr(completion, name) for completion in billed]) if billed else None
        for name in ("cost_usd", "latency_s", "input_tokens", "output_tokens")
    }
    inputs = collection.items[record.item_id].inputs
    messages = calls[0].messages(inputs) if calls else None
    prompt = as_plain_text(messages) if messages else None
    parts = parts_of(prompt, inputs) if prompt else None
    limit = {TIME_LIMIT: calls[-1].timeout_s} if calls and TIME_LIMIT in record.detail else {}
    is_imported = collection.key.model.startswith(IMPORT_PREFIX)
    imported = collection.benchmark.import_detail(collection.header.settings["model"]) if is_imported else {}
    return usage | {
        "item_id": record.item_id,
        "status": record.status,
        "text": record.text if record.text is not None else last.text if last else "",
        "cost_usd": 0.0 if collection.key.model.startswith(BASELINE_PREFIX) else usage["cost_usd"],
        "calls": len(calls),
        "error": record.error,
        "prompt": None if parts else prompt,
        "prompt_parts": canonical_json(storable(parts)) if parts else None,
        "reasoning": last.reasoning if last else None,
        "model_version": last.model_version if last else None,
        "asked_at": calls[-1].at if messages else None,
        "detail": canonical_json(record.detail | limit | imported),
        "charges": charges_of(record.steps, entries),
    }


def _summarise(rows: Sequence[Json]) -> Json:
    return {"cost_usd": total([row["cost_usd"] for row in rows if row["status"] not in (*UNBILLED, "not_asked")])}


STAGE = Stage(REPLIES, Collection, _rows, _summarise)
