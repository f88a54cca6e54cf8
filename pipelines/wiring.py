"""Assets, jobs, sensors and resources, put together for one project."""

import warnings

import dagster as dg

from assets.audit.factory import AUDIT_KEYS, AuditOptionsResource, audit_assets
from assets.tables.table_asset import benchmark_assets, publishing_assets
from flawline.registry import benchmarks
from pipelines.automation import automation
from pipelines.jobs import all_jobs
from resources.dagster_resources import FreezeOptionsResource, ProjectResource, RunOptionsResource, TableIOManager
from resources.project import Project

# Partitioned checks and some metadata are previews in the pinned release. Users can do nothing about that.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)


def _after_audits(spec: dg.AssetSpec) -> dg.AssetSpec:
    return spec.merge_attributes(deps=AUDIT_KEYS[-1:]) if spec.key == dg.AssetKey("warehouse") else spec


def definitions_of(project: Project) -> dg.Definitions:
    folders = ProjectResource(folder=str(project.folder), data=str(project.data))
    jobs = all_jobs()
    publishing = dg.map_asset_specs(_after_audits, publishing_assets())
    evaluation = dg.Definitions(
        assets=[
            *(asset for each in benchmarks().values() for asset in benchmark_assets(each)),
            *audit_assets(),
            *publishing,
        ],
        jobs=jobs,
        resources={
            "project": folders,
            "options": RunOptionsResource(),
            "freeze": FreezeOptionsResource(),
            "audit": AuditOptionsResource(),
            "tables": TableIOManager(project=folders),
        },
        # A process for each step would pay the heavy imports again and again, and could not hold a partition's lock.
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(evaluation, automation(project, jobs))
