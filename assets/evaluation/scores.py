"""scores: rates with their intervals and coverage."""

from collections.abc import Sequence

import dagster as dg

from assets.evaluation.collection import Collection
from assets.evaluation.collection_settings import changes_in, judges_of
from assets.evaluation.headlines import headline_metadata
from assets.evaluation.stage_asset import stage_asset, stage_checks
from assets.evaluation.state import PartitionState
from assets.settings import settings_key, up_to_date_result
from assets.tables.builder import Stage, build_outdated
from assets.tables.presentation import Presentation
from assets.tables.table_asset import Events, conclude, leave_unchanged
from flawline.benchmark import Benchmark
from flawline.records import INTERRUPTED, Json
from resources.dagster_resources import ProjectResource, RunOptionsResource
from schemas.checks.catalogue import UP_TO_DATE
from schemas.names import BASELINE_PREFIX, Partition
from schemas.tables import SCORES


def scores_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    @stage_asset(benchmark, STAGE, UP_TO_DATE, deps=[settings_key(benchmark.name)])
    def scores(
        context: dg.AssetExecutionContext, labels: Partition, project: ProjectResource, options: RunOptionsResource
    ) -> Events:
        """Each metric with its 95% interval and its coverage."""
        if options.dry_run:
            yield from leave_unchanged(context)
            return
        state = PartitionState(project.hold(labels, context.log.warning), labels)
        shown = Presentation(STAGE, state, build_outdated(STAGE, state))
        yield from conclude(shown, stage_checks(benchmark, STAGE), headline_metadata(shown))
        yield up_to_date_result(changes_in(state.project, labels))

    return scores


def _rows(collection: Collection) -> list[Json]:
    benchmark, cases = collection.benchmark, collection.cases("labels")
    judge, is_self_judged = " + ".join(judges_of(collection.panel)) or None, _is_self_judged(collection)
    return [
        {name: value for name, value in vars(score).items() if name != "trials"}
        | {
            "judge": judge if benchmark.metric(score.metric).is_judged else None,
            "is_self_judged": is_self_judged and benchmark.metric(score.metric).is_judged,
            "is_baseline": collection.key.model.startswith(BASELINE_PREFIX),
            "is_partial": _is_partial(collection),
        }
        for score in benchmark.score(cases, collection.panel)
    ]


def _is_partial(collection: Collection) -> bool:
    # An import has no settings, and is filed under a built-in variant.
    base = collection.header.settings.get("variant", {}).get("base", collection.key.variant)
    left_out = [item for item in collection.items.values() if item.id not in collection.asked]
    is_interrupted = collection.header.settings["model"].get(INTERRUPTED, False)
    return is_interrupted or any(collection.benchmark.is_asked(item, base) for item in left_out)


def _is_self_judged(collection: Collection) -> bool:
    """The same model under any alias, provider or parameters."""

    def essence(identity: Json) -> object:
        return identity.get("command") or str(identity.get("id")).rpartition("/")[2]

    judges = collection.judging.header.settings["models"].values() if collection.judging else []
    return essence(collection.header.settings["model"]) in map(essence, judges)


def _summarise(rows: Sequence[Json]) -> Json:
    return {"headline_score": rows[0]} if rows else {}


STAGE = Stage(SCORES, Collection, _rows, _summarise)
