"""Writes the report's pages, and knows whether they are current."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from assets.nightly.assessment import drift_sections, nightly_watch
from assets.publishing.audits import read_audits
from assets.publishing.contrasts import contrast_sections, contrasts_digest
from assets.publishing.evaluations import read_splits
from assets.publishing.suspects import read_key_audits
from assets.tables.code_versions import whole_version
from flawline.digests import digest
from flawline.report.content import SplitReport
from flawline.report.standing import night_of
from resources.project import Project
from resources.storage.files import write_atomically
from resources.storage.warehouse import read_stamp
from schemas.stored.manifests import now


def report_path(project: Project, is_public: bool = False) -> Path:
    """The public report has a folder of its own, so that nothing left over from the full one can go out with it."""
    return project.data / "report-public" / project.report.name if is_public else project.report


def _cache(project: Project, is_public: bool = False) -> Path:
    return project.data / "report-cache" / ("public" if is_public else "full")


def _stamp(project: Project) -> bytes:
    stamp = read_stamp(project.warehouse)
    return digest([stamp and vars(stamp), contrasts_digest(project)]).encode()


def is_report_current(project: Project) -> bool:
    stamp = _cache(project) / "stamp"
    return project.report.exists() and stamp.exists() and stamp.read_bytes() == _stamp(project)


def last_published(project: Project) -> float:
    """When the report was last brought up to date, or 0."""
    stamp = _cache(project) / "stamp"
    return stamp.stat().st_mtime if stamp.exists() and project.report.exists() else 0.0


def write_report(project: Project, is_public: bool = False) -> Path:
    from flawline.report.pages import Analyses, Pages
    from flawline.report.site import Site
    from resources.storage.site_folder import SiteFolder

    path, cache = report_path(project, is_public), _cache(project, is_public)
    with project.lock("warehouse"):
        stamp, splits, folder = _stamp(project), read_splits(project), SiteFolder(path.parent, cache)
        version = partial(_analyses_version, project, splits)
        drift = partial(drift_sections, project, is_public=is_public)
        analyses = Analyses(version, partial(contrast_sections, project), drift, partial(nightly_watch, project))
        pages = Pages(is_public, analyses)
        with folder.replacing(), _collecting_seldom():
            Site(folder, pages, whole_version()).draw(
                splits, [*read_key_audits(project, splits), *read_audits(project)], now()
            )
        write_atomically(cache / "stamp", stamp)
    return path


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """The cases stay alive to the end, and searching them for garbage again and again takes a sixth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 20, 20)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _analyses_version(project: Project, splits: Sequence[SplitReport], split: SplitReport) -> str:
    """A night's drift tests are corrected together, so one benchmark's rest on the others' runs of that split."""
    if not any(night_of(each.round) for each in split.evaluations):
        return contrasts_digest(project)
    others = [each.version for other in splits if other.split == split.split for each in other.evaluations]
    return digest([contrasts_digest(project), project.config.model_dump(mode="json"), others])
