"""calibration: how many planted errors the same set-up finds."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.manuscripts.readers import setup_of
from assets.manuscripts.stage import CheckOptionsResource, budget_of_run, hold_store, manuscript_asset, wholeness
from assets.manuscripts.store import Remarks, Text
from assets.tables.table_asset import refusals_shown
from flawline._manuscripts.calibration import Calibration, calibrate
from resources.dagster_resources import LedgerResource, ModelsResource, ProjectResource, SandboxResource, caller_of
from resources.event_loop import wait_for
from resources.progress import progress


@manuscript_asset("calibration", "copies_checked_whole")
def calibration(
    context: dg.AssetExecutionContext,
    project: ProjectResource,
    check: CheckOptionsResource,
    models: ModelsResource,
    ledger: LedgerResource,
    sandbox: SandboxResource,
) -> Iterator[dg.MaterializeResult[Any]]:
    """Copies of the manuscript with one planted error each, checked as it was, if `calibrate` asks for any."""
    store, budget = hold_store(context, project), budget_of_run(context, project, check)
    store.forget(Calibration)
    result = Calibration(0, [], has_models=False, gaps=[])
    if check.calibrate:
        with refusals_shown(), caller_of(project.open(), models, ledger, sandbox, budget) as caller:
            manuscript, remarks = store.load(Text).manuscript, store.load(Remarks)
            setup = setup_of(caller, check)
            with progress("Calibrating", check.calibrate, context.log.info, caller.activity) as advance:
                result = wait_for(calibrate(manuscript, remarks.findings, check.calibrate, setup, advance))
        store.save(result)
    checks = [wholeness("copies_checked_whole", result.gaps)]
    yield dg.MaterializeResult(metadata={"planted": len(result.trials)}, check_results=checks)
