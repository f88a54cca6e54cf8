"""What the audit's assets have in common: each is partitioned by suite."""

from collections.abc import Sequence

import dagster as dg

from assets.audit.rules import rules_of
from assets.audit.state import TABLE_OF, Suite, SuiteState
from assets.partitions import splits_of
from assets.tables.builder import Stage, build_outdated, checks_of
from assets.tables.code_versions import AUDIT
from assets.tables.presentation import Presentation
from assets.tables.stopping import commit_within
from assets.tables.table_asset import Decorator, Events, materialise, table_asset
from resources.dagster_resources import ProjectResource
from resources.project import Project
from schemas.names import Partition

AUDIT_KEYS = [dg.AssetKey([AUDIT, stage]) for stage in TABLE_OF]


def suite_asset(stage: Stage[Suite]) -> Decorator:
    place = list(TABLE_OF).index(stage.name)
    earlier = [AUDIT_KEYS[place - 1]] if place else []
    return table_asset(AUDIT, stage, checks_of(stage.table, rules_of(stage.table)), splits_of(AUDIT), deps=earlier)


def hold_suite(context: dg.AssetExecutionContext, project: ProjectResource) -> Project:
    return project.hold(Partition(AUDIT, context.partition_key), context.log.warning)


def build(context: dg.AssetExecutionContext, stage: Stage[Suite], project: ProjectResource) -> Events:
    """Builds, checks and commits the stage's table, if it is outdated."""
    state = SuiteState(hold_suite(context, project), context.partition_key)
    return materialise(stage, state, checks_of(stage.table, rules_of(stage.table)))


def build_within(context: dg.AssetExecutionContext, stages: Sequence[Stage[Suite]], project: Project) -> None:
    """Builds later stages inside a step that is about to fail."""
    for stage in stages:
        state = SuiteState(project, context.partition_key)
        shown = Presentation(stage, state, build_outdated(stage, state))
        commit_within(context, shown, checks_of(stage.table, rules_of(stage.table)))
