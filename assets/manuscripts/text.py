"""text: the manuscript as it now is."""

from typing import Any

import dagster as dg

from assets.manuscripts.stage import CheckOptionsResource, hold_store, manuscript_asset
from assets.manuscripts.store import Remarks, Text
from assets.tables.table_asset import refusals_shown
from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.reading import read_manuscript
from flawline.digests import digest
from flawline.errors import RefusedInput
from resources.dagster_resources import ProjectResource


@manuscript_asset("text")
def text(
    context: dg.AssetExecutionContext, project: ProjectResource, check: CheckOptionsResource
) -> dg.MaterializeResult[Any]:
    """The author's files as one text, with the file and line of each place in it."""
    store = hold_store(context, project)
    with refusals_shown():
        check.check()
        earlier = store.find(Text)
        path = check.path or (earlier.path if earlier else None)
        if path is None:
            raise RefusedInput("This manuscript has not been read yet. Give its path.")
        manuscript = read_manuscript(project.open().folder / path, check.shown_as)
    store.forget(Remarks, Calibration)
    store.save(Text(path, manuscript))
    metadata = {"kind": manuscript.kind, "words": len(manuscript.text.split())}
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(digest(manuscript.text)[:16]))
