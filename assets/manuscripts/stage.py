"""What the assets of a check have in common: each is partitioned by manuscript.

Dagster's storage may be on another machine, so their metadata holds counts, and nothing of the text.
"""

from collections.abc import Callable
from typing import Any

import dagster as dg

from assets.budgets import budget_of, with_budget_name
from assets.manuscripts.store import MANUSCRIPTS, CheckStore
from assets.partitions import splits_of
from assets.tables.code_versions import whole_version
from resources.dagster_resources import ProjectResource
from resources.models.budget import Budget
from schemas.names import Partition
from schemas.options.check import CheckOptions
from schemas.options.run import RunOptions

STAGES = ("text", "remarks", "calibration", "page")
CHECK_KEYS = [dg.AssetKey([MANUSCRIPTS, stage]) for stage in STAGES]


class CheckOptionsResource(dg.ConfigurableResource, CheckOptions):
    """With none set, the manuscript is read again from where it was last read, and checked by the rules alone."""


def manuscript_asset(stage: str, *checks: str) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
    place = STAGES.index(stage)
    key, partitions = CHECK_KEYS[place], splits_of(MANUSCRIPTS)
    return dg.asset(
        key=key,
        deps=CHECK_KEYS[:place][-1:],
        partitions_def=partitions,
        group_name=MANUSCRIPTS,
        code_version=whole_version(),
        check_specs=[dg.AssetCheckSpec(name, asset=key, partitions_def=partitions) for name in checks],
    )


def hold_store(context: dg.AssetExecutionContext, project: ProjectResource) -> CheckStore:
    opened = project.hold(Partition(MANUSCRIPTS, context.partition_key), context.log.warning)
    return CheckStore(opened, context.partition_key)


def budget_of_run(context: dg.AssetExecutionContext, project: ProjectResource, options: CheckOptions) -> Budget | None:
    """The remarks and the calibration spend from one."""
    return budget_of(project.open(), with_budget_name(context, RunOptions(budget_usd=options.budget_usd)))


def wholeness(name: str, gaps: list[str]) -> dg.AssetCheckResult:
    description = "Something went unchecked. The manuscript's page says what." if gaps else "Nothing went unchecked."
    return dg.AssetCheckResult(check_name=name, passed=not gaps, description=description)
