"""What the assets take as arguments: the project, models, the ledger, the sandbox, and a run's options."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import dagster as dg
from pydantic import PrivateAttr

from flawline.sandbox import Sandbox
from resources.calls import Caller
from resources.environment import load_environment
from resources.models.budget import Budget
from resources.models.catalog import Model
from resources.models.client import Client, open_client
from resources.progress import Log
from resources.project import Project
from resources.storage.ledger import Ledger
from resources.storage.liveness import alive
from resources.storage.tables import Update
from schemas.names import Partition
from schemas.options.audit import AuditOptions
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions


class RunOptionsResource(dg.ConfigurableResource, RunOptions):
    """With none set, it finishes what the model has begun on the split, or else starts the first variant, round 1."""


class FreezeOptionsResource(dg.ConfigurableResource, FreezeOptions):
    """With none set, a built-in split is generated and any other must be frozen already."""


class AuditOptionsResource(dg.ConfigurableResource, AuditOptions):
    """With none set, the suite is read again from where it was last read, and audited with no model."""


class ProjectResource(dg.ConfigurableResource):
    """The folder with flawline.toml, and the folder of its data. Settings are read afresh for each run."""

    folder: str
    data: str

    _project: Project = PrivateAttr()
    _locks: ExitStack = PrivateAttr()
    _held: set[Partition] = PrivateAttr()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        self._project, self._held = Project(Path(self.folder), Path(self.data)), set()
        load_environment(self._project.folder)  # A worker may have started before a key was added.
        with ExitStack() as self._locks:
            if context.run:
                self._locks.enter_context(alive(self._project, context.run.run_id))
            yield self

    def open(self) -> Project:
        return self._project

    def hold(self, partition: Partition, log: Log) -> Project:
        """The project, with the partition locked until the run ends."""
        if partition not in self._held:
            waiting = f"Waiting for another run of {partition} to end."
            self._locks.enter_context(self._project.lock(*partition, on_wait=lambda: log(waiting)))
            self._held.add(partition)
        return self._project


class ModelsResource(dg.ConfigurableResource):
    """The models of flawline.toml: LiteLLM's providers, commands, and the embedded model."""

    def client(self, model: Model, project: Project, budget: Budget | None) -> Client:
        return open_client(model, project, budget)


class LedgerResource(dg.ConfigurableResource):
    """The append-only record of every call. A call that it holds is never made again."""

    def open(self, project: Project) -> Ledger:
        return Ledger(project.ledger_folder)


class SandboxResource(dg.ConfigurableResource):
    """Where code from models runs: the backend that [sandbox] names, or else the first that works."""

    def open(self, project: Project) -> Sandbox:
        from resources.sandbox import open_sandbox

        return open_sandbox(project)


def caller_of(
    project: Project,
    models: ModelsResource,
    ledger: LedgerResource,
    sandbox: SandboxResource,
    budget: Budget | None,
    is_offline: bool = False,
) -> Caller:
    return Caller(
        project,
        is_offline=is_offline,
        budget=budget,
        ledger=ledger.open(project),
        open_client=models.client,
        open_sandbox=sandbox.open,
    )


def partition_of(benchmark: str, key: str) -> Partition:
    """Dagster joins the dimensions in the order of their names: model, then split."""
    model, _, split = key.rpartition("|")
    return Partition(benchmark, split, model)


class TableIOManager(dg.ConfigurableIOManager):
    """Commits the parts of a table that changed. A later stage is handed the partition, and reads what it needs."""

    project: dg.ResourceDependency[ProjectResource]

    def handle_output(self, context: dg.OutputContext, obj: Sequence[Update]) -> None:
        benchmark, table = context.asset_key.path
        self.project.open().tables.commit(table, partition_of(benchmark, context.partition_key), obj)

    def load_input(self, context: dg.InputContext) -> Partition:
        return partition_of(context.asset_key.path[0], context.partition_key)
