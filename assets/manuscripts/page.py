"""page: the manuscript with the remarks in its margin."""

from typing import Any

import dagster as dg

from assets.manuscripts.stage import hold_store, manuscript_asset
from assets.manuscripts.store import Remarks, Text
from assets.tables.table_asset import refusals_shown
from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.page import page_of
from resources.dagster_resources import ProjectResource
from resources.storage.files import write_atomically


@manuscript_asset("page")
def page(context: dg.AssetExecutionContext, project: ProjectResource) -> dg.MaterializeResult[Any]:
    """One HTML file in the manuscript's own folder. It is no part of the report."""
    store = hold_store(context, project)
    with refusals_shown():
        manuscript, remarks = store.load(Text).manuscript, store.load(Remarks)
    html = page_of(manuscript, remarks.findings, store.find(Calibration), remarks.models, remarks.variant)
    write_atomically(store.page, html.encode(errors="replace"))
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(store.page)})
