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
_LOCATION = '''"""Written by Flawline: loads its definitions for one project."""

import os
import sys

os.environ["FLAWLINE_PROJECT"] = {folder!r}
os.environ["FLAWLINE_HOME"] = {data!r}
# The project's own assets/ or schemas.py must not shadow Flawline's.
sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != {folder!r} or entry == {package_root!r}]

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


def workspace_text(project: Project) -> str:
    """Dagster puts the working directory on the import path, so it is given an empty one."""
    folder, package_root = project.data / "workspace", str(Path(__file__).resolve().parent.parent)
    (folder / "empty").mkdir(parents=True, exist_ok=True)
    location = _LOCATION.format(folder=str(project.folder), data=str(project.data), package_root=package_root)
    write_atomically(folder / "flawline_location.py", location.encode())
    entry = {
        "relative_path": str(folder / "flawline_location.py"),
        "working_directory": str(folder / "empty"),
        "executable_path": sys.executable,
        "location_name": "flawline",
    }
    return yaml.safe_dump({"load_from": [{"python_file": entry}]}, sort_keys=False)
