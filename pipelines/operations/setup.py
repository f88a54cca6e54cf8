"""Set a project up, and prepare the UI."""

import socket
from importlib.resources import files

from flawline.errors import RefusedInput
from flawline.registry import benchmarks
from pipelines.instance.home import dagster_home, workspace_text
from pipelines.instance.launcher import Launcher
from pipelines.instance.program import Program
from pipelines.instance.report_server import start_report_server
from resources.project import Project
from resources.report_address import note_report_url
from resources.storage.files import write_atomically
from schemas.settings.config_file import CONFIG_NAME


def initialise(project: Project) -> list[str]:
    """Says what it wrote, and what it kept. It overwrites nothing of the user's."""
    from dotenv import dotenv_values, set_key

    done = []
    workspace = workspace_text(project, project.folder)
    starter = files("pipelines").joinpath("starter.toml").read_text(encoding="utf-8")
    for name, text in ((CONFIG_NAME, starter), ("workspace.yaml", workspace)):
        path = project.folder / name
        if not path.exists():
            write_atomically(path, text.encode())
            done.append(f"Wrote {path}")
        elif name == CONFIG_NAME or "flawline" in path.read_text(errors="replace"):
            done.append(f"Kept {path}")
        else:
            done.append(f"Kept {path}. To add Flawline to it as a code location, add this entry:\n\n{workspace}")
    environment = project.folder / ".env"
    # Without it, plain `dagster dev` would use a throwaway instance.
    if "DAGSTER_HOME" not in dotenv_values(environment):
        environment.touch(0o600)
        set_key(environment, "DAGSTER_HOME", str(dagster_home(project)))
        done.append(f"Set DAGSTER_HOME in {environment}")
    _register_partitions(project)
    return done


def prepare_ui(project: Project, host: str, port: int) -> Program:
    """Starts the report's server, which lives as long as this process or the program that replaces it."""
    _check_port(host, port)
    _register_partitions(project)
    workspace = project.data / "workspace" / "workspace.yaml"
    write_atomically(workspace, workspace_text(project).encode())
    note_report_url(project, start_report_server(project.report.parent, host, port + 1))
    options = ["--workspace", str(workspace), "--host", host, "--port", str(port), "--log-level", "warning"]
    return Program(
        project, ["-W", "ignore", "-m", "dagster", "dev", *options], {"DAGSTER_HOME": str(dagster_home(project))}
    )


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
