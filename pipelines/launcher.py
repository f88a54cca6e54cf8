"""Runs the jobs in this process, on the instance that the UI shows."""

import logging
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from flawline.errors import RefusedInput
from pipelines.full_disk import tells_of_full_disk
from pipelines.instance import dagster_home
from pipelines.terminal import say
from resources.project import Project
from schemas.audit_options import AuditOptions
from schemas.freeze_options import FreezeOptions
from schemas.names import Partition
from schemas.run_options import RunOptions

if TYPE_CHECKING:
    import dagster as dg


class _ToTerminal(logging.Handler):
    """Dagster's own events stay in the instance. What our assets log is meant for the user."""

    def emit(self, record: logging.LogRecord) -> None:
        message = getattr(record, "dagster_meta", {}).get("orig_message") or record.getMessage()
        # On a full disk Dagster logs each event that it cannot store, with a traceback. The command says it once.
        if getattr(record, "dagster_event", None) is None and not tells_of_full_disk(message):
            say(message)


class Launcher:
    """Dagster is imported when the first job is run, which a command with nothing to do never reaches."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._instance: dg.DagsterInstance | None = None
        self._definitions: Any = None
        self._jobs: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._instance:
            self._instance.dispose()

    @property
    def instance(self) -> "dg.DagsterInstance":
        if self._instance is None:
            from pipelines.event_log import open_instance
            from pipelines.runs import fail_dead_runs

            # Two processes that both create the instance's databases trip over each other.
            with self._project.lock("instance"):
                self._instance = open_instance(dagster_home(self._project))
            fail_dead_runs(self._project, self._instance)
        return self._instance

    def freeze(self, split: Partition, options: FreezeOptions) -> bool:
        try:
            return self._run_partition(split, {"freeze": options.model_dump(exclude_none=True)})
        finally:
            if not self._project.splits.find(split.benchmark, split.split):
                self.instance.delete_dynamic_partition(f"{split.benchmark}_splits", split.split)

    def evaluate(self, partition: Partition, options: RunOptions) -> bool:
        return self._run_partition(partition, {"options": options.model_dump(exclude_defaults=True)})

    def audit(self, suite: str, options: AuditOptions) -> bool:
        from assets.audit.state import AUDIT
        from assets.partitions import register

        with self._project.lock("instance-partitions"):
            register(self.instance, [Partition(AUDIT, suite)])
        return self.run_job(AUDIT, suite, {"audit": options.model_dump(exclude_defaults=True)})

    def publish(self) -> bool:
        """Audits whose tables are outdated are caught up first. Nothing is probed."""
        from assets.audit.state import outdated_suites
        from pipelines.jobs import PUBLISH

        caught_up = [self.audit(suite, AuditOptions(rebuild_only=True)) for suite in outdated_suites(self._project)]
        return self.run_job(PUBLISH, None, {}) and all(caught_up)

    def _run_partition(self, partition: Partition, options: dict[str, Any]) -> bool:
        from assets.partitions import partition_key, register
        from pipelines.jobs import job_name

        with self._project.lock("instance-partitions"):
            register(self.instance, [partition])
        return self.run_job(job_name(partition), partition_key(partition), options)

    def run_job(self, job: str, partition_key: str | None, options: dict[str, Any]) -> bool:
        """False if a check stopped the run. Refused input and unexpected errors are raised."""
        import dagster as dg

        config = {
            "resources": {name: {"config": values} for name, values in options.items()},
            "loggers": {"console": {}},
        }
        try:
            self._job(job).execute_in_process(config, self.instance, partition_key)
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except Exception as error:
            cause: BaseException | None = error
            while cause is not None:
                if isinstance(cause, RefusedInput | OSError):
                    raise cause from None
                cause = cause.__cause__
            if not isinstance(error, dg.Failure):
                raise
            say(f"Stopped: {error.description}")
            return False
        return True

    def _job(self, name: str) -> Any:
        import dagster as dg

        from pipelines.wiring import definitions_of

        @dg.logger
        def console(context: dg.InitLoggerContext) -> logging.Logger:
            logger = logging.Logger("flawline", logging.INFO)
            logger.addHandler(_ToTerminal())
            return logger

        if self._definitions is None:
            quiet = dg.Definitions(loggers={"console": console})
            self._definitions = dg.Definitions.merge(definitions_of(self._project), quiet)
        if name not in self._jobs:
            self._jobs[name] = self._definitions.resolve_job_def(name)
        return self._jobs[name]
