"""report: the pages that show the warehouse's contents."""

from pathlib import Path

from assets.evaluations import read_splits
from assets.freshness import code_version
from flawline.digests import digest
from resources.files import write_atomically
from resources.project import Project
from resources.warehouse import read_stamp
from schemas.stored import now


def report_path(project: Project, is_public: bool = False) -> Path:
    """The public report has a folder of its own, so that nothing left over from the full one can go out with it."""
    return project.data / "report-public" / project.report.name if is_public else project.report


def _cache(project: Project, is_public: bool = False) -> Path:
    return project.data / "report-cache" / ("public" if is_public else "full")


def _stamp(project: Project) -> bytes:
    stamp = read_stamp(project.warehouse)
    return digest(stamp and vars(stamp)).encode()


def is_report_current(project: Project) -> bool:
    stamp = _cache(project) / "stamp"
    return project.report.exists() and stamp.exists() and stamp.read_bytes() == _stamp(project)


def write_report(project: Project, is_public: bool = False) -> Path:
    from flawline.report.pages import Analyses, Pages
    from flawline.report.site import Site
    from resources.site_folder import SiteFolder

    path, cache = report_path(project, is_public), _cache(project, is_public)
    analyses = Analyses(digest(project.config.model_dump(mode="json")))
    with project.lock("warehouse"):
        stamp, folder = _stamp(project), SiteFolder(path.parent, cache)
        with folder.replacing():
            Site(folder, Pages(is_public, analyses), code_version()).draw(read_splits(project), [], now())
        write_atomically(cache / "stamp", stamp)
    return path
