"""Prepare a Celery worker for the instance's run launcher."""

import os
import socket
from importlib.util import find_spec

import yaml

from flawline.errors import RefusedInput
from flawline.reading.text import read_text
from pipelines.instance.home import dagster_home, workspace_text
from pipelines.instance.program import Program
from resources.project import Project


def prepare_worker(project: Project, concurrency: int) -> Program:
    if not find_spec("dagster_celery"):
        raise RefusedInput("A worker needs the celery extra: install flawline[celery].")
    settings = dagster_home(project) / "dagster.yaml"
    launcher = (yaml.safe_load(read_text(settings)) or {}).get("run_launcher") or {}
    if launcher.get("class") != "CeleryRunLauncher" or not {"broker", "backend"} <= launcher.get("config", {}).keys():
        raise RefusedInput(f"{settings}: run_launcher must be a CeleryRunLauncher, with a broker and a backend.")
    environment = {"DAGSTER_HOME": str(settings.parent)}
    # In the environment, because the addresses may hold passwords, and arguments are public.
    for name, variable in (("broker", "CELERY_BROKER_URL"), ("backend", "CELERY_RESULT_BACKEND")):
        address = launcher["config"][name]
        if isinstance(address, dict) and address.get("env") not in os.environ:
            raise RefusedInput(f"{settings}: the {name} is to come from {address.get('env')}, which is not set.")
        environment[variable] = os.environ[address["env"]] if isinstance(address, dict) else address
    workspace_text(project)
    options = ["--concurrency", str(concurrency), "--hostname", f"flawline-{os.getpid()}@{socket.gethostname()}"]
    # A run that a busy worker held back would wait while others idle, and Redis would deliver it again in an hour.
    options += ["--prefetch-multiplier", "1", "--disable-prefetch"]
    queue = launcher["config"].get("default_queue", "dagster")
    return Program(project, ["-m", "celery", "-A", "dagster_celery.app", "worker", "-Q", queue, *options], environment)
