"""verdicts: what each task is held to be."""

import dagster as dg

from assets.audit.state import Suite
from assets.audit.suite_asset import build, suite_asset
from assets.tables.builder import Stage
from assets.tables.table_asset import Events
from flawline.records import Json
from resources.dagster_resources import (
    ProjectResource,
)
from schemas.tables import AUDIT_VERDICTS


def _rows(suite: Suite) -> list[Json]:
    return [
        {
            "task_id": ruling.task.id,
            "verdict": ruling.verdict,
            "reason": ruling.reason,
            "kinds_probed": ",".join(ruling.probed),
            "confirmed_by": ruling.confirmed_by,
        }
        for ruling in suite.state.rulings
    ]


STAGE = Stage(AUDIT_VERDICTS, Suite, _rows)


@suite_asset(STAGE)
def verdicts(context: dg.AssetExecutionContext, project: ProjectResource) -> Events:
    """Each task's verdict, from its findings and what named people decided."""
    yield from build(context, STAGE, project)
