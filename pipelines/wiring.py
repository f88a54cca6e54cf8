"""Assets, jobs, schedules, sensors and resources, put together for one project."""

import dagster as dg

from assets.audit.stages import AUDIT_ASSETS
from assets.evaluation.stages import benchmark_assets
from assets.manuscripts import calibration, page, remarks, text
from assets.manuscripts.stage import CheckOptionsResource
from assets.nightly.drift import drift_asset
from assets.publishing.report import report_asset
from assets.publishing.warehouse import warehouse_asset
from flawline.registry import benchmarks
from pipelines.jobs import CHECK_NIGHT, all_jobs
from pipelines.schedules import nightly_schedules
from pipelines.sensors import batch_watch_sensor, night_watch_sensor, settings_watch, upkeep_sensor
from resources.dagster_resources import (
    AuditOptionsResource,
    FreezeOptionsResource,
    LedgerResource,
    ModelsResource,
    ProjectResource,
    RunOptionsResource,
    SandboxResource,
    TableIOManager,
)
from resources.project import Project


def definitions_of(project: Project) -> dg.Definitions:
    folders, jobs = ProjectResource(folder=str(project.folder), data=str(project.data)), all_jobs()
    evaluation = [asset for benchmark in benchmarks().values() for asset in benchmark_assets(benchmark)]
    checking = [text.text, remarks.remarks, calibration.calibration, page.page]
    return dg.Definitions(
        assets=[*evaluation, *AUDIT_ASSETS, *checking, drift_asset(), warehouse_asset(), report_asset(project)],
        jobs=jobs.values(),
        schedules=nightly_schedules(project, jobs),
        sensors=[
            upkeep_sensor(list(jobs.values())),
            settings_watch,
            batch_watch_sensor(list(jobs.values())),
            night_watch_sensor(jobs[CHECK_NIGHT]),
        ],
        resources={
            "project": folders,
            "models": ModelsResource(),
            "ledger": LedgerResource(),
            "sandbox": SandboxResource(),
            "options": RunOptionsResource(),
            "freeze": FreezeOptionsResource(),
            "audit": AuditOptionsResource(),
            "check": CheckOptionsResource(),
            "tables": TableIOManager(project=folders),
        },
        # A process for each step would pay the heavy imports again and again, and could not hold a partition's lock.
        executor=dg.in_process_executor,
    )
