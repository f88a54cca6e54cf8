"""What a benchmark's assets have in common, from `replies` on: each is partitioned by model and split."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from assets.evaluation.collection import Collection, rules_of
from assets.evaluation.headlines import headline_metadata
from assets.evaluation.state import STAGE_NAMES, PartitionState
from assets.partitions import models_by_split
from assets.tables.builder import Stage, build_outdated, checks_of
from assets.tables.presentation import Presentation
from assets.tables.stopping import commit_within
from assets.tables.table_asset import Decorator, Events, materialise, table_asset
from flawline.benchmark import Benchmark
from flawline.records import Json
from flawline.registry import find_benchmark
from resources.dagster_resources import ProjectResource
from resources.project import Project
from schemas.checks.catalogue import Check
from schemas.names import Partition
from schemas.tables import SCORES


def stage_checks(benchmark: Benchmark, stage: Stage[Collection]) -> list[Check]:
    return checks_of(stage.table, rules_of(benchmark, stage.table))


def stage_asset(benchmark: Benchmark, stage: Stage[Collection], *more_checks: Check, **inputs: Any) -> Decorator:
    """The stage before is an argument of that name, and is handed over as its `Partition`."""
    place = STAGE_NAMES.index(stage.name)
    if place:
        earlier = STAGE_NAMES[place - 1]
        inputs["ins"] = {earlier: dg.AssetIn([benchmark.name, earlier], dagster_type=dg.Any)}
    checks = [*stage_checks(benchmark, stage), *more_checks]
    return table_asset(benchmark.name, stage, checks, models_by_split(benchmark.name), **inputs)


def build(
    context: dg.AssetExecutionContext, stage: Stage[Collection], project: ProjectResource, partition: Partition
) -> Events:
    """Builds, checks and commits the parts of the stage's table that are outdated."""
    state = PartitionState(project.hold(partition, context.log.warning), partition)
    return materialise(stage, state, stage_checks(find_benchmark(partition.benchmark), stage))


def shown_when_built(stage: Stage[Collection], project: Project, partition: Partition) -> tuple[Presentation, Json]:
    """The stage's table, not yet committed, and any headline that goes with it."""
    state = PartitionState(project, partition)
    shown = Presentation(stage, state, build_outdated(stage, state))
    return shown, headline_metadata(shown) if stage.table is SCORES else {}


def build_within(
    context: dg.AssetExecutionContext, stages: Sequence[Stage[Collection]], project: Project, partition: Partition
) -> None:
    """Builds later stages inside a step that is about to fail."""
    for stage in stages:
        shown, headline = shown_when_built(stage, project, partition)
        commit_within(context, shown, stage_checks(find_benchmark(partition.benchmark), stage), headline)
