"""The Dagster instance that the command line and the UI share, and the workspace that points at the project."""

import os
import sys
from pathlib import Path

import yaml

from resources.files import write_atomically
from resources.project import Project

_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},  # A form that asks for an email address.
    # Capturing output would take the terminal from the progress bar, and could store a key.
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    "concurrency": {"runs": {"max_concurrent_runs": 4}},
}
_LOCATION = '''"""Written by Flawline: loads its definitions for one project, wherever its folder has been moved."""

import os
import sys

WRITTEN_FOR = {written_for!r}
data = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
folder = os.path.normpath(os.path.join(data, {folder!r}))
os.environ["FLAWLINE_PROJECT"], os.environ["FLAWLINE_HOME"] = folder, data
# The project's own assets/ or schemas.py must not shadow Flawline's.
sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != folder or entry == {package_root!r}]

from pipelines.definitions import defs  # noqa: E402, F401
'''


def dagster_home(project: Project) -> Path:
    """The user's own `$DAGSTER_HOME`, or else one in the data folder. Either way, nothing is reported to Dagster."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    own = project.data / "dagster"
    home = Path(os.environ.get("DAGSTER_HOME") or own).expanduser().resolve()
    if home == own and not (home / "dagster.yaml").exists():
        write_atomically(home / "dagster.yaml", yaml.safe_dump(_SETTINGS).encode())
    home.mkdir(parents=True, exist_ok=True)
    return home


def workspace_text(project: Project, kept_in: Path | None = None) -> str:
    """For a file in `kept_in`. Dagster puts the working directory on the import path, so it is given an empty one."""
    folder, package_root = project.data / "workspace", str(Path(__file__).resolve().parent.parent)
    (folder / "empty").mkdir(parents=True, exist_ok=True)

    def path_from(start: Path | None, path: Path) -> str:
        """Relative where the two move together."""
        return os.path.relpath(path, start) if start and project.data.is_relative_to(project.folder) else str(path)

    location = _LOCATION.format(
        written_for=str(project.folder), folder=path_from(project.data, project.folder), package_root=package_root
    )
    write_atomically(folder / "flawline_location.py", location.encode())
    entry = {
        "relative_path": path_from(kept_in, folder / "flawline_location.py"),
        "working_directory": path_from(kept_in, folder / "empty"),
        "executable_path": sys.executable,
        "location_name": "flawline",
    }
    return yaml.safe_dump({"load_from": [{"python_file": entry}]}, sort_keys=False)
