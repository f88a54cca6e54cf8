"""report: the pages that show the warehouse's contents."""

from typing import Any

import dagster as dg

from assets.publishing.site import write_report
from assets.tables.code_versions import whole_version
from assets.tables.table_asset import refusals_shown
from resources.dagster_resources import ProjectResource
from resources.project import Project
from resources.report_address import report_url


def report_asset(shown: Project) -> dg.AssetsDefinition:
    """Its definition has the link too, since the latest run may be older than the UI that serves the report."""

    @dg.asset(
        deps=["warehouse"],
        group_name="publishing",
        kinds={"html"},
        code_version=whole_version(),
        metadata={"report": dg.MetadataValue.url(report_url(shown))},
    )
    def report(project: ProjectResource) -> dg.MaterializeResult[Any]:
        """Scores, intervals, floors and every reply, as HTML that needs no server."""
        opened = project.open()
        with refusals_shown():
            write_report(opened)
        link, path = dg.MetadataValue.url(report_url(opened)), dg.MetadataValue.path(opened.report)
        return dg.MaterializeResult(metadata={"report": link, "path": path})

    return report
