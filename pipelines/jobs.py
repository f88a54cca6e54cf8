"""The jobs. Assets that are partitioned differently cannot share one."""

from typing import Any

import dagster as dg

from assets.audit.factory import AUDIT_KEYS
from assets.audit.state import AUDIT
from assets.evaluation.state import STAGE_NAMES
from flawline.registry import benchmarks
from schemas.names import Partition

PUBLISH = "publish"


def job_name(partition: Partition) -> str:
    return f"{'evaluate' if partition.model else 'freeze'}_{partition.benchmark}"


def all_jobs() -> list[Any]:
    jobs = [dg.define_asset_job(PUBLISH, ["warehouse", "report"], description="Build the warehouse and the report.")]
    jobs.append(dg.define_asset_job(AUDIT, AUDIT_KEYS, description="Freeze, probe and rule on one suite's tasks."))
    for name in benchmarks():
        stages = [dg.AssetKey([name, stage]) for stage in STAGE_NAMES]
        jobs += [
            dg.define_asset_job(
                f"freeze_{name}", [dg.AssetKey([name, "items"])], description="Freeze and check a split."
            ),
            dg.define_asset_job(
                f"evaluate_{name}", stages, description="Ask, grade, judge, label and score one model."
            ),
        ]
    return jobs
