"""remarks: what the rules and the models find in a manuscript."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import dagster as dg

from assets.manuscripts.readers import setup_of
from assets.manuscripts.stage import CheckOptionsResource, budget_of_run, hold_store, manuscript_asset, wholeness
from assets.manuscripts.store import Remarks, Text
from assets.tables.table_asset import refusals_shown
from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.remarks import Findings
from flawline._manuscripts.rules import apply_rules
from flawline._manuscripts.searching import search
from resources.dagster_resources import LedgerResource, ModelsResource, ProjectResource, SandboxResource, caller_of
from resources.event_loop import wait_for
from resources.progress import progress


@manuscript_asset("remarks", "checked_whole")
def remarks(
    context: dg.AssetExecutionContext,
    project: ProjectResource,
    check: CheckOptionsResource,
    models: ModelsResource,
    ledger: LedgerResource,
    sandbox: SandboxResource,
) -> Iterator[dg.MaterializeResult[Any]]:
    """The rules' remarks, and those of the models that quote the manuscript and survive a challenge."""
    store, budget = hold_store(context, project), budget_of_run(context, project, check)
    with refusals_shown(), caller_of(project.open(), models, ledger, sandbox, budget) as caller:
        manuscript, setup = store.load(Text).manuscript, setup_of(caller, check)
        found = Findings()
        if setup:
            with progress("Checking the manuscript", 1, context.log.info, caller.activity):
                found = wait_for(search(manuscript, setup))
    findings = replace(found, by_rules=apply_rules(manuscript), gaps=[*manuscript.gaps, *found.gaps])
    store.forget(Calibration)
    store.save(Remarks(findings, list(setup.models) if setup else [], check.variant))
    counts = {"remarks": len(findings.remarks), "refuted": len(findings.refuted), "misquoted": findings.misquoted}
    yield dg.MaterializeResult(metadata=counts, check_results=[wholeness("checked_whole", findings.gaps)])
