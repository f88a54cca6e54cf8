"""`flawline init` and `flawline ui`."""

import os
import socket
import sys
from importlib.resources import files

from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from pipelines.instance import dagster_home, workspace_text
from pipelines.launcher import Launcher
from pipelines.terminal import say
from resources.files import write_atomically
from resources.project import Project
from schemas.config_file import CONFIG_NAME


def initialise() -> None:
    """Overwrites nothing of the user's."""
    from dotenv import dotenv_values, set_key

    project = Project.from_environment()
    workspace = workspace_text(project, project.folder)
    starter = files("pipelines").joinpath("starter.toml").read_text(encoding="utf-8")
    for name, text in ((CONFIG_NAME, starter), ("workspace.yaml", workspace)):
        path = project.folder / name
        if not path.exists():
            write_atomically(path, text.encode())
            print(f"Wrote {path}")
        elif name == CONFIG_NAME or "flawline" in path.read_text(errors="replace"):
            print(f"Kept {path}")
        else:
            print(f"Kept {path}. To add Flawline to it as a code location, add this entry:\n\n{workspace}")
    environment = project.folder / ".env"
    # Without it, plain `dagster dev` would use a throwaway instance.
    if "DAGSTER_HOME" not in dotenv_values(environment):
        environment.touch(0o600)
        set_key(environment, "DAGSTER_HOME", str(dagster_home(project)))
        print(f"Set DAGSTER_HOME in {environment}")
    _register_partitions(project)


def start_ui(host: str, port: int) -> None:
    project = Project.from_environment()
    _check_port(host, port)
    _register_partitions(project)
    workspace = project.data / "workspace" / "workspace.yaml"
    write_atomically(workspace, workspace_text(project).encode())
    os.environ["DAGSTER_HOME"] = str(dagster_home(project))
    say(f"Starting the Dagster UI at http://{host}:{port} for {project.folder}. Ctrl-C stops it.")
    # Dagster's processes put their own folder on the import path, and the project's may hold an assets/.
    os.chdir(workspace.with_name("empty"))
    arguments = [
        "-W",
        "ignore",
        "-m",
        "dagster",
        "dev",
        "--workspace",
        str(workspace),
        "--host",
        host,
        "--port",
        str(port),
    ]
    os.execv(sys.executable, [sys.executable, *arguments, "--log-level", "warning"])


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise RefusedInput(f"The UI cannot listen on {host}:{port} ({error}). Choose another with --port.") from error


def _register_partitions(project: Project) -> None:
    from assets.partitions import known_partitions, register

    for benchmark in benchmarks().values():
        project.variants(benchmark)  # Bad settings are better refused here than in the first run.
    with Launcher(project) as launcher:
        register(launcher.instance, known_partitions(project))
