"""Which budget a run spends from."""

import uuid
from typing import TYPE_CHECKING

from resources.models.budget import Budget
from resources.project import Project
from resources.storage.files import path_of
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions

if TYPE_CHECKING:
    import dagster as dg

_BACKFILL_TAGS = ("dagster/root_backfill_id", "dagster/backfill")


def with_budget_name(context: "dg.AssetExecutionContext", options: RunOptions) -> RunOptions:
    """Unless it is given, that of the run's backfill, or else of the run."""
    name = options.budget_name
    if options.budget_usd is not None and name is None:
        name = _backfill_of(context.run, context.instance) or context.run.run_id
    return RunOptions.model_validate(options.model_dump() | {"budget_name": name})


def budget_of(project: Project, options: RunOptions) -> Budget | None:
    if options.budget_usd is None or options.budget_name is None:
        return None
    folder = project.data / "budgets"
    night = None
    if options.night_budget_usd is not None and options.round is not None:
        night = Budget(path_of(folder, options.round), options.night_budget_usd)
        night.start_from_shares()
    return Budget(path_of(folder, options.budget_name), options.budget_usd, within=night)


def freeze_budget(project: Project, options: FreezeOptions) -> Budget | None:
    if options.budget_usd is None:
        return None
    return Budget(path_of(project.data / "budgets", options.budget_name or uuid.uuid4().hex), options.budget_usd)


def _backfill_of(run: "dg.DagsterRun", instance: "dg.DagsterInstance") -> str | None:
    """A re-executed run may have lost its backfill's tag, which the run that it repeats still has."""
    earlier = (instance.get_run_by_id(run_id) for run_id in (run.root_run_id, run.parent_run_id) if run_id)
    lineage = [each for each in (*earlier, run) if each]
    return next((each.tags[tag] for each in lineage for tag in _BACKFILL_TAGS if tag in each.tags), None)
