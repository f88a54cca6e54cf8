"""Runs the jobs in this process, on the instance that the UI shows."""

import gc
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any, NoReturn, Self

from assets.evaluation.planner import outdated_splits
from assets.tables.code_versions import AUDIT
from flawline.errors import RefusedInput
from pipelines.full_disk import causes_of, tells_of_full_disk
from pipelines.instance.home import dagster_home
from pipelines.instance.process import release_memory
from resources.progress import Log
from resources.project import Project
from schemas.names import BASELINE_PREFIX, Partition
from schemas.options.audit import AuditOptions
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions

if TYPE_CHECKING:
    import dagster as dg

    from pipelines.instance.lookups import RememberedLookups


class _ToUser(logging.Handler):
    """Dagster's own events stay in the instance. What our assets log is meant for the user."""

    def __init__(self, log: Log) -> None:
        super().__init__(logging.INFO)
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        message = getattr(record, "dagster_meta", {}).get("orig_message") or record.getMessage()
        # On a full disk Dagster logs each event that it cannot store, with a traceback. The command says it once.
        if getattr(record, "dagster_event", None) is None and not tells_of_full_disk(message):
            self._log(message)


class Launcher:
    """Each method that runs a job returns False if a check or a stopped model failed it, and `log` is told why.

    Dagster is imported when the first job is run, which a command with nothing to do never reaches.
    """

    def __init__(self, project: Project, log: Log = lambda message: None) -> None:
        self.project, self.log = project, log
        self._instance: dg.DagsterInstance | None = None
        self._definitions: dg.Definitions | None = None
        self._jobs: dict[str, dg.JobDefinition] = {}
        self._errors: list[BaseException | None] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._instance:
            self._instance.dispose()

    @property
    def instance(self) -> "dg.DagsterInstance":
        if self._instance is None:
            import dagster as dg

            from pipelines.instance.runs import fail_dead_runs

            # Two processes that both create the instance's databases trip over each other.
            with self.project.lock("instance"):
                self._instance = dg.DagsterInstance.from_config(str(dagster_home(self.project)))
            fail_dead_runs(self.project, self._instance)
        return self._instance

    @cached_property
    def _lookups(self) -> "RememberedLookups":
        from pipelines.instance.lookups import RememberedLookups

        return RememberedLookups()

    def freeze(self, split: Partition, options: FreezeOptions) -> bool:
        try:
            return self._run_partition(split, {"freeze": options.model_dump(exclude_none=True)})
        finally:
            if not self.project.splits.find(split.benchmark, split.split):
                self.instance.delete_dynamic_partition(f"{split.benchmark}_splits", split.split)

    def freeze_if_needed(self, partitions: Iterable[Partition]) -> bool:
        """The splits of these partitions."""
        return all(self.freeze(split, FreezeOptions()) for split in outdated_splits(self.project, partitions))

    def evaluate(self, partition: Partition, options: RunOptions) -> bool:
        if partition.model.startswith(BASELINE_PREFIX):
            succeeded = self._build_baseline(partition, options)
        else:
            succeeded = self._run_partition(partition, {"options": options.model_dump(exclude_defaults=True)})
        release_memory()
        return succeeded

    def prepare(self, partitions: Iterable[Partition]) -> None:
        """Loads what their runs and the report will need, in time that is spent waiting anyway."""
        from flawline.report._warm_up import warm_up
        from pipelines.jobs import job_name

        for name in (*map(job_name, partitions), "publish"):
            self._job(name)
        warm_up()
        gc.freeze()  # None of that ever dies, and the runs' collections would search it all.

    def audit(self, suite: str, options: AuditOptions) -> bool:
        return self._run_partition(Partition(AUDIT, suite), {"audit": options.model_dump(exclude_defaults=True)})

    def withdraw(self, partition: Partition) -> None:
        """Shows the UI a partition from which runs have been removed."""
        from assets.partitions import withdraw

        if self.project.manifests.collections(partition):
            self.evaluate(partition, RunOptions(rebuild_only=True))
        else:
            withdraw(self.instance, self.project, partition)

    def _build_baseline(self, partition: Partition, options: RunOptions) -> bool:
        from assets.evaluation.baselines import build_baseline

        self._register(partition)
        with self._quick_event_log():
            failure = build_baseline(self.instance, self.project, partition, options, self.log)
        if failure:
            self.log(f"Stopped: {failure}")
        return failure is None

    @contextmanager
    def _quick_event_log(self) -> Iterator[None]:
        from pipelines.instance.engines import engines_reused
        from pipelines.instance.open_databases import databases_kept_open

        with databases_kept_open(), engines_reused(self.instance):
            yield

    def _register(self, partition: Partition) -> None:
        from assets.partitions import register

        with self.project.lock("instance-partitions"):
            register(self.instance, [partition])

    def _run_partition(self, partition: Partition, options: dict[str, Any]) -> bool:
        from assets.partitions import partition_key
        from pipelines.jobs import job_name

        self._register(partition)
        return self.run_job(job_name(partition), partition_key(partition), options)

    def run_job(self, job: str, partition_key: str | None, options: dict[str, Any]) -> bool:
        """Refused input and unexpected errors are raised."""
        import dagster as dg

        resources = {name: {"config": values} for name, values in options.items()}
        config = {"resources": resources, "loggers": {"console": {}}}
        self._errors.clear()
        try:
            with self._lookups.of(self.instance), self._quick_event_log():
                result = self._job(job).execute_in_process(config, self.instance, partition_key, raise_on_error=False)
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        for error in self._errors:
            self._report(error)
        if not result.success and not self._errors:
            _raise_failure_of_run(result.get_run_failure_event().job_failure_data)
        return result.success

    def _report(self, error: BaseException | None) -> None:
        import dagster as dg

        for cause in causes_of(error):
            if isinstance(cause, KeyboardInterrupt | dg.DagsterExecutionInterruptedError):
                raise KeyboardInterrupt
            if isinstance(cause, RefusedInput | OSError):
                raise cause
        if not isinstance(error, dg.Failure):
            raise error or RuntimeError("A step failed. The Dagster UI has its log.")
        self.log(f"Stopped: {error.description}")

    def _job(self, name: str) -> "dg.JobDefinition":
        import dagster as dg

        from pipelines.wiring import definitions_of

        @dg.logger
        def console(context: dg.InitLoggerContext) -> logging.Logger:
            logger = logging.Logger("flawline", logging.DEBUG)
            logger.addHandler(_ToUser(self.log))
            logger.addHandler(self._lookups)
            return logger

        @dg.failure_hook
        def tell_the_command(context: dg.HookContext) -> None:
            self._errors.append(context.op_exception)

        if self._definitions is None:
            quiet = dg.Definitions(loggers={"console": console})
            self._definitions = dg.Definitions.merge(definitions_of(self.project), quiet)
        if name not in self._jobs:
            self._jobs[name] = self._definitions.resolve_job_def(name).with_hooks({tell_the_command})
        return self._jobs[name]


def _raise_failure_of_run(failure: Any) -> NoReturn:
    """One that no step's hook has seen, as when Ctrl-C ends the whole run."""
    if failure.error and failure.error.cls_name in ("DagsterExecutionInterruptedError", "KeyboardInterrupt"):
        raise KeyboardInterrupt
    raise RuntimeError(failure)
