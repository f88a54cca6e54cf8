"""Each benchmark's two dynamic dimensions: its splits, and its models."""

from collections.abc import Iterable
from functools import cache

import dagster as dg

from assets.audit.state import all_suites
from assets.evaluation.planner import baselines_of
from assets.evaluation.state import all_partitions
from assets.tables.code_versions import AUDIT
from flawline.registry import benchmarks
from resources.models.catalog import models_to_evaluate
from resources.project import Project
from schemas.checks.catalogue import UP_TO_DATE
from schemas.names import Partition


@cache
def splits_of(benchmark: str) -> dg.DynamicPartitionsDefinition:
    return dg.DynamicPartitionsDefinition(name=f"{benchmark}_splits")


@cache
def models_by_split(benchmark: str) -> dg.MultiPartitionsDefinition:
    models = dg.DynamicPartitionsDefinition(name=f"{benchmark}_models")
    return dg.MultiPartitionsDefinition({"model": models, "split": splits_of(benchmark)})


def partition_key(partition: Partition) -> str:
    if not partition.model:
        return partition.split
    return dg.MultiPartitionKey({"model": partition.model, "split": partition.split})


def as_evaluation(result: dg.AssetCheckResult, asset: dg.AssetKey, partition: Partition) -> dg.AssetCheckEvaluation:
    """For a check that is reported from outside its asset's own step."""
    return dg.AssetCheckEvaluation(
        asset_key=asset,
        check_name=str(result.check_name),
        passed=result.passed,
        metadata=result.metadata,
        severity=result.severity,
        description=result.description,
        partition=partition_key(partition),
    )


def known_partitions(project: Project) -> list[Partition]:
    """What is stored, what is configured, and what is built in."""
    offered = [
        Partition(name, split, model)
        for name, benchmark in benchmarks().items()
        for split in benchmark.builtin_splits
        for model in (*models_to_evaluate(project.config), *baselines_of(benchmark))
    ]
    suites = [
        Partition(AUDIT, f"{name}/{split}")
        for name, benchmark in benchmarks().items()
        for split in benchmark.builtin_splits
    ]
    return [*offered, *all_partitions(project), *suites, *(suite.partition for suite in all_suites(project))]


def register(instance: dg.DagsterInstance, partitions: Iterable[Partition]) -> None:
    wanted: dict[str, dict[str, None]] = {}
    for benchmark, split, model in partitions:
        wanted.setdefault(f"{benchmark}_splits", {})[split] = None
        if model:
            wanted.setdefault(f"{benchmark}_models", {})[model] = None
    for dimension, names in wanted.items():
        present = set(instance.get_dynamic_partitions(dimension))
        if missing := [name for name in names if name not in present]:
            instance.add_dynamic_partitions(dimension, missing)


def withdraw(instance: dg.DagsterInstance, project: Project, partition: Partition) -> None:
    """For a partition whose runs have all been removed.

    Dagster cannot wipe one partition's history. So the model leaves its dimension if it has no other run, and the
    partition's scores are marked in case it stays, or comes back.
    """
    removed = dg.AssetCheckResult(check_name=UP_TO_DATE.name, passed=False, description="Its runs have been removed.")
    instance.report_runless_asset_event(as_evaluation(removed, dg.AssetKey([partition.benchmark, "scores"]), partition))
    others = {key.model for key in project.manifests.collections() if key.benchmark == partition.benchmark}
    if partition.model not in others:
        instance.delete_dynamic_partition(f"{partition.benchmark}_models", partition.model)
