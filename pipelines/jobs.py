"""The jobs. Assets that are partitioned differently cannot share one."""

from typing import Any

import dagster as dg

from assets.audit.suite_asset import AUDIT_KEYS
from assets.evaluation.state import STAGE_NAMES
from assets.manuscripts.stage import CHECK_KEYS
from assets.settings import settings_key
from assets.tables.code_versions import AUDIT
from flawline.registry import benchmarks
from schemas.names import Partition

PUBLISH = "publish"
CHECK_NIGHT = "check_night"
CHECK_MANUSCRIPT = "check_manuscript"

_EVALUATE = """Ask, grade, judge, label and score one model.

Options go in the Launchpad. For example:

```yaml
resources:
  options:
    config:
      variants: [{variant}]
      limit: 10
      budget_usd: 5
      batch: false
      dry_run: true
```
"""


def job_name(partition: Partition) -> str:
    if partition.benchmark == AUDIT:
        return AUDIT
    return f"{'evaluate' if partition.model else 'freeze'}_{partition.benchmark}"


def all_jobs() -> dict[str, Any]:
    jobs = [
        dg.define_asset_job(PUBLISH, ["warehouse", "report"], description="Build the warehouse and the report."),
        dg.define_asset_job(CHECK_NIGHT, ["drift"], description="Check a night for gaps and drift."),
        dg.define_asset_job(AUDIT, AUDIT_KEYS, description="Audit one suite's tasks, and give each a verdict."),
        dg.define_asset_job(CHECK_MANUSCRIPT, CHECK_KEYS, description="Look for errors in one manuscript."),
    ]
    for name, benchmark in benchmarks().items():
        items, stages = dg.AssetKey([name, "items"]), [dg.AssetKey([name, stage]) for stage in STAGE_NAMES]
        description = _EVALUATE.format(variant=benchmark.variants[0].name)
        jobs.append(dg.define_asset_job(f"freeze_{name}", [items], description="Freeze and check a split."))
        jobs.append(dg.define_asset_job(f"evaluate_{name}", [settings_key(name), *stages], description=description))
    return {job.name: job for job in jobs}
