"""Where a browser finds the report. A page of the UI may not link to a file, so `flawline ui` serves it."""

from pathlib import Path

from resources.project import Project
from resources.storage.files import write_atomically

USUAL_URL = "http://127.0.0.1:3001/"


def report_url(project: Project) -> str:
    """The address at which it was last served, or else will be."""
    path = _path(project)
    return path.read_text(encoding="utf-8") if path.exists() else USUAL_URL


def note_report_url(project: Project, url: str) -> None:
    write_atomically(_path(project), url.encode())


def _path(project: Project) -> Path:
    return project.data / "workspace" / "report-url"
