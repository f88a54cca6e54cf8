"""Each benchmark's two dynamic dimensions: its splits, and its models."""

import uuid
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


def report_check(
    instance: dg.DagsterInstance, run_id: str, result: dg.AssetCheckResult, asset: dg.AssetKey, partition: Partition
) -> None:
    """From outside its asset's own step. With no run, give a new id.

    Dagster's way of reporting with no run fails on the second result for a check's partition.
    """
    evaluation = dg.AssetCheckEvaluation(
        asset_key=asset,
        check_name=str(result.check_name),
        passed=result.passed,
        metadata=result.metadata,
        severity=result.severity,
        description=result.description,
        partition=partition_key(partition),
    )
    kind = dg.DagsterEventType.ASSET_CHECK_EVALUATION.value
    instance.report_dagster_event(dg.DagsterEvent(kind, job_name="", event_specific_data=evaluation), run_id)


def new_run_id() -> str:
    return str(uuid.uuid4())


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
    report_check(instance, new_run_id(), removed, dg.AssetKey([partition.benchmark, "scores"]), partition)
    others = {key.model for key in project.manifests.collections() if key.benchmark == partition.benchmark}
    if partition.model not in others:
        instance.delete_dynamic_partition(f"{partition.benchmark}_models", partition.model)
