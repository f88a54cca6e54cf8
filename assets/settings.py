"""settings: a partition's prompts, parameters and judges as a data version, so that the UI sees an edit to them."""

from collections.abc import Iterator, Sequence

import dagster as dg

from assets.evaluation.collection_settings import settings_version
from assets.evaluation.planner import selected_collections
from assets.partitions import models_by_split
from assets.tables.table_asset import refusals_shown
from flawline.benchmark import Benchmark
from resources.dagster_resources import ProjectResource, RunOptionsResource, partition_of
from schemas.checks.catalogue import UP_TO_DATE


def settings_key(benchmark: str) -> dg.AssetKey:
    return dg.AssetKey([benchmark, "settings"])


def settings_asset(benchmark: Benchmark) -> dg.AssetsDefinition:
    spec = dg.AssetSpec(
        settings_key(benchmark.name),
        group_name=benchmark.name,
        description="The prompts, parameters and judges of flawline.toml. Each run observes them, as does a sensor.",
        partitions_def=models_by_split(benchmark.name),
    )

    @dg.multi_observable_source_asset(specs=[spec], name=f"{benchmark.name}__settings")
    def settings(
        context: dg.AssetExecutionContext, project: ProjectResource, options: RunOptionsResource
    ) -> Iterator[dg.ObserveResult]:
        partition, opened = partition_of(benchmark.name, context.partition_key), project.open()
        with refusals_shown():
            # With the variants that this run will add, or its own tables would look outdated.
            selected = [] if options.dry_run else selected_collections(opened, partition, options)
            version = settings_version(opened, partition, [key.variant for key in selected])
        yield dg.ObserveResult(spec.key, data_version=dg.DataVersion(version))

    return settings


def up_to_date_result(changes: Sequence[str]) -> dg.AssetCheckResult:
    remedy = "To ask again, name the variant and the round in the Launchpad."
    finding = f"Out of date. {' '.join(changes)} {remedy}" if changes else "Nothing has changed since it was asked."
    return dg.AssetCheckResult(
        check_name=UP_TO_DATE.name,
        passed=not changes,
        description=finding,
        metadata={"finding": dg.MetadataValue.text(finding)},
    )
