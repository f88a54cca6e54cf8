"""Which budget a run spends from."""

import dagster as dg

from resources.files import path_of
from resources.models.budget import Budget
from resources.project import Project
from schemas.run_options import RunOptions

_BACKFILL_TAGS = ("dagster/root_backfill_id", "dagster/backfill")


def budget_of(context: dg.AssetExecutionContext, project: Project, options: RunOptions) -> Budget | None:
    if options.budget_usd is None:
        return None
    folder = project.data / "budgets"
    name = options.budget_name or _backfill_of(context.run, context.instance) or context.run.run_id
    night = None
    if options.night_budget_usd is not None and options.round is not None:
        night = Budget(path_of(folder, options.round), options.night_budget_usd)
        night.start_from_shares()
    return Budget(path_of(folder, name), options.budget_usd, within=night)


def _backfill_of(run: dg.DagsterRun, instance: dg.DagsterInstance) -> str | None:
    """A re-executed run may have lost its backfill's tag, which the run that it repeats still has."""
    earlier = (instance.get_run_by_id(run_id) for run_id in (run.root_run_id, run.parent_run_id) if run_id)
    lineage = [each for each in (*earlier, run) if each]
    return next((each.tags[tag] for each in lineage for tag in _BACKFILL_TAGS if tag in each.tags), None)
