"""warehouse: all partitions' tables in one DuckDB file."""

from typing import Any

import dagster as dg

from assets.audit.suite_asset import AUDIT_KEYS
from assets.publishing.contents import refresh_warehouse
from assets.tables.code_versions import whole_version
from assets.tables.table_asset import refusals_shown
from flawline.registry import benchmarks
from resources.dagster_resources import ProjectResource


def warehouse_asset() -> dg.AssetsDefinition:
    scores = [dg.AssetKey([name, "scores"]) for name in benchmarks()]

    @dg.asset(deps=[*scores, AUDIT_KEYS[-1]], group_name="publishing", kinds={"duckdb"}, code_version=whole_version())
    def warehouse(project: ProjectResource) -> dg.MaterializeResult[Any]:
        """Every partition's tables in one DuckDB file, with each score marked as current or stale."""
        with refusals_shown():
            refresh_warehouse(project.open())
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(project.open().warehouse)})

    return warehouse
