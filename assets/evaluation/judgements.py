"""judgements: the opinions of judging models, on the replies that a benchmark wants judged."""

from collections.abc import Sequence
from dataclasses import replace

import dagster as dg

from assets.budgets import budget_of, with_budget_name
from assets.evaluation import labels, results, scores
from assets.evaluation.batching import with_batches
from assets.evaluation.collection import Collection
from assets.evaluation.collection_settings import judges_of, judging_header, panel_for
from assets.evaluation.planner import is_judging_due, is_settled, selected_collections
from assets.evaluation.stage_asset import build, build_within, stage_asset
from assets.evaluation.state import BEFORE_JUDGING, PartitionState
from assets.tables.builder import Stage
from assets.tables.stopping import failure_of
from assets.tables.table_asset import Events, leave_unchanged
from flawline._faults import NOT_FAULTS, described, guarded
from flawline.benchmark import Benchmark
from flawline.digests import canonical_json, digest
from flawline.records import NOT_SCORED, Case, Json, Judgement, Step
from flawline.review.correcting import corrected
from resources.calls import Caller
from resources.dagster_resources import (
    LedgerResource,
    ModelsResource,
    ProjectResource,
    RunOptionsResource,
    SandboxResource,
    caller_of,
)
from resources.event_loop import wait_for
from resources.progress import Log, progress
from resources.session import LedgerSession, work_through_items
from resources.storage.corrections import Corrections
from resources.storage.costs import UNBILLED, charges_of, total
from schemas.names import Partition
from schemas.options.run import RunOptions
from schemas.stored.manifests import ItemRecord, Manifest
from schemas.tables import JUDGEMENTS

LATER_STAGES = (results.STAGE, labels.STAGE, scores.STAGE)


def judgements_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    @stage_asset(benchmark, STAGE)
    def judgements(
        context: dg.AssetExecutionContext,
        grades: Partition,
        project: ProjectResource,
        options: RunOptionsResource,
        models: ModelsResource,
        ledger: LedgerResource,
        sandbox: SandboxResource,
    ) -> Events:
        """The verdicts of the judges in flawline.toml, as people have corrected them. With no judge, it is empty."""
        if options.dry_run:
            yield from leave_unchanged(context)
            return
        opened = project.hold(grades, context.log.warning)
        named = with_budget_name(context, options)
        with caller_of(opened, models, ledger, sandbox, budget_of(opened, named), options.offline) as caller:
            collect_judgements(grades, named, caller, context.log.info)
        yield from build(context, STAGE, project, grades)
        if stops := caller.stops():
            build_within(context, LATER_STAGES, opened, grades)
            raise failure_of(stops)

    return judgements


def _subject(case: Case) -> str:
    """A verdict holds only for the reply and the key that it was given."""
    return digest([case.reply.text, case.item.inputs, case.item.key])


def _wanted(collection: Collection) -> list[Case]:
    cases = collection.cases("grades")
    return [case for case in cases if case.grade.outcome != NOT_SCORED and collection.benchmark.needs_judging(case)]


def collect_judgements(partition: Partition, options: RunOptions, caller: Caller, log: Log) -> None:
    project, state = caller.project, PartitionState(caller.project, partition)
    keys = selected_collections(project, partition, options)
    due = [key for key in keys if not state.first_problem(key, BEFORE_JUDGING)]
    due = [key for key in due if is_judging_due(state, key, caller.ledger)]
    judges = judges_of(panel_for(project, partition.collection())) if due else []
    with with_batches(caller, partition, judges, "judge", options, log):
        for key in due:
            manifest = project.manifests.resume(judging_header(project, key), "judging")
            manifest.header = manifest.header.model_copy(
                update={"judged_tables": digest(state.digests(key, BEFORE_JUDGING))}
            )
            _judge(Collection(state, key), manifest, caller, log)


def _judge(collection: Collection, manifest: Manifest, caller: Caller, log: Log) -> None:
    key, project, panel = collection.key, collection.project, panel_for(collection.project, collection.key)
    cases, earlier = _wanted(collection) if panel else [], manifest.records
    manifest.records = {case.item.id: ItemRecord(item_id=case.item.id, subject=_subject(case)) for case in cases}
    for item_id, record in earlier.items():
        if item_id in manifest.records and record.subject == manifest.records[item_id].subject:
            manifest.records[item_id] = record
    pending = [case for case in cases if not is_settled(project, manifest.records[case.item.id], caller.ledger)]
    workers = 2 * max((caller.client(name).model.concurrency for name in judges_of(panel)), default=1)
    try:
        with progress(f"judging {key}", len(pending), log, caller.activity, "judged") as advance:

            async def judge(case: Case) -> LedgerSession:
                session = LedgerSession(caller, key.benchmark, key.round, case.item, "judge", judges_of(panel)[0])
                session.may_be_batched = True
                try:
                    await collection.benchmark.judge(case, panel, session)
                except NOT_FAULTS:
                    raise
                except Exception as error:
                    log(f"{key}, {case.item.id} is not judged. {described(error)}")
                    return session
                manifest.records[case.item.id] = ItemRecord(
                    item_id=case.item.id,
                    status="ok" if session.is_complete else "not_asked",
                    is_final=session.is_final,
                    steps=session.steps,
                    timed_out_after_s=session.timed_out_after_s,
                    subject=_subject(case),
                )
                return session

            wait_for(work_through_items(pending, judge, workers, advance))
    finally:
        project.manifests.save(manifest, "judging")


def _rows(collection: Collection) -> list[Json]:
    rows: list[Json] = []
    corrections = Corrections(collection.project.data, collection.key.partition).standing() if collection.panel else {}
    for case in _wanted(collection) if collection.judging else []:
        record = collection.judging.records.get(case.item.id) if collection.judging else None
        # If some judge was never asked, the others' verdicts must not pass for the whole panel's.
        if record is None or record.subject != _subject(case) or record.status != "ok":
            continue
        entries = collection.entries(record)
        taken = zip(record.steps, entries, strict=True)
        steps = [Step(step.name, step.model, entry.reply) for step, entry in taken if step.model]
        cost = total([step.completion.cost_usd for step in steps if step.completion.status not in UNBILLED])
        judged = replace(case, judgements=tuple(_read(collection.benchmark, case, steps)))
        first = {"cost_usd": cost, "charges": charges_of(record.steps, entries)}
        rows += [
            vars(judgement)
            | {"item_id": case.item.id, "detail": canonical_json(judgement.detail)}
            | ({"cost_usd": 0.0, "charges": "[]"} if index else first)
            for index, judgement in enumerate(corrected(collection.benchmark, judged, corrections))
        ]
    return rows


def _read(benchmark: Benchmark, case: Case, steps: Sequence[Step]) -> list[Judgement]:
    """A verdict on which the benchmark's reader fails is a failed judge."""

    def read() -> list[Judgement]:
        judgements = benchmark.read_judgements(case, steps)
        canonical_json([judgement.detail for judgement in judgements])  # Raises for what no table can hold.
        return judgements

    judge = steps[0].model if steps else ""
    return guarded(read, instead=lambda fault: [Judgement("judge", judge, None, error=fault)])


def _summarise(rows: Sequence[Json]) -> Json:
    return {"cost_usd": total([row["cost_usd"] for row in rows])}


STAGE = Stage(JUDGEMENTS, Collection, _rows, _summarise)
