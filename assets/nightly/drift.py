"""drift: one night against the reference round."""

import logging
from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.nightly.assessment import assess_night, latest_night
from assets.tables.table_asset import refusals_shown
from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from resources.dagster_resources import ProjectResource, RunOptionsResource
from resources.webhook import NotDelivered, send_alerts

_CHECKS = {
    "night_complete": "Every model was asked every item that night, and every reply was scored.",
    "no_drift": "No watched metric differs from the reference round by more than chance.",
}


def drift_asset() -> dg.AssetsDefinition:
    scores = [dg.AssetKey([name, "scores"]) for name in benchmarks()]
    checks = [dg.AssetCheckSpec(name, asset="drift", description=text) for name, text in _CHECKS.items()]
    return dg.asset(drift, deps=scores, group_name="publishing", check_specs=checks)


def drift(
    context: dg.AssetExecutionContext, project: ProjectResource, options: RunOptionsResource
) -> Iterator[dg.MaterializeResult[Any]]:
    """One night (the option `round`, or else the latest) against the reference round. Alerts go to the webhook."""
    opened = project.open()
    with refusals_shown():
        if not (round := options.round or latest_night(opened)):
            raise RefusedInput("No night has been run yet.")
        night = assess_night(opened, round)
    findings = [*map(str, night.watched), *(f"Not checked. {reason}" for reason in night.uncompared)]
    for line in night.alerts or findings:
        context.log.log(logging.WARNING if night.alerts else logging.INFO, line)
    metadata: dict[str, Any] = {"round": round, "findings": dg.MetadataValue.text("\n".join([*night.gaps, *findings]))}
    try:
        send_alerts(opened, round, night.alerts)
    except NotDelivered as error:
        context.log.error(str(error))
        metadata["webhook"] = str(error)
    is_checked = bool(night.watched) and not night.uncompared
    yield dg.MaterializeResult(
        metadata=metadata,
        check_results=[
            _result("night_complete", night.gaps, [f"{round} is complete."], is_checked=True),
            _result("no_drift", night.drifted, findings or ["Not checked. There was nothing to compare."], is_checked),
        ],
    )


def _result(name: str, alerts: list[str], otherwise: list[str], is_checked: bool) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=name,
        passed=is_checked and not alerts,
        severity=dg.AssetCheckSeverity.ERROR if alerts else dg.AssetCheckSeverity.WARN,
        description=" ".join(alerts or otherwise),
    )
