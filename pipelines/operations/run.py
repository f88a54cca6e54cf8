"""Evaluate models, and the baselines beside them."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from assets.evaluation.ahead import asked_ahead
from assets.evaluation.planner import Work, has_work, plan_run, selected_collections
from assets.evaluation.readiness import Estimate, check_ready, estimate
from flawline.errors import RefusedInput
from flawline.registry import find_benchmark
from flawline.sandbox import NoSandbox
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from pipelines.operations.summary import Summary, summarise
from resources.models.catalog import LOCAL, find_model, is_model, models_to_evaluate
from resources.progress import Log
from resources.project import Project
from resources.sandbox import open_sandbox
from schemas.names import Partition, check_name
from schemas.options.run import RunOptions


@dataclass(frozen=True)
class Evaluated:
    """It is complete if every item was scored and no check found an error. A dry run has only `estimates`."""

    is_complete: bool
    summaries: Sequence[Summary] = ()
    estimates: dict[Partition, Estimate] = field(default_factory=dict)
    is_waiting: bool = False
    """For a batch."""


def run(
    project: Project, benchmarks: Sequence[str], models: Sequence[str], split: str, options: RunOptions, log: Log
) -> Evaluated:
    """With no benchmark named, all that have the split. With no model, those of the settings."""
    options.check()
    if options.budget_usd is not None:
        options = options.model_copy(update={"budget_name": uuid.uuid4().hex})
    models = [check_name("model", model) for model in models or models_to_evaluate(project.config)]
    work = _runnable(project, plan_run(project, benchmarks, models, check_name("split", split), options), log)
    if LOCAL in models and LOCAL not in project.config.models:
        log("The embedded model, local, is there to show the path. It is too small to score.")
    if options.dry_run:
        of_models = {partition: own for partition, own in work.items() if is_model(partition.model)}
        return Evaluated(True, estimates={each: estimate(project, each, own) for each, own in of_models.items()})
    with Launcher(project, log) as launcher:
        return evaluate(launcher, work)


def evaluate(launcher: Launcher, work: Work) -> Evaluated:
    """Freezes, asks and scores what is missing, and brings the report up to date."""
    project = launcher.project
    if not launcher.freeze_if_needed(work):
        return Evaluated(is_complete=False)
    due = {partition: options for partition, options in work.items() if has_work(project, partition, options)}
    for partition, options in due.items():
        check_ready(project, partition, options)
    together = _side_by_side(project, due)

    def evaluated(partition: Partition) -> bool:
        launcher.log(f"Evaluating {partition}")
        return launcher.evaluate(partition, due[partition])

    # The baselines' runs fill the time in which the models are answering.
    with asked_ahead(project, together, launcher.log) as asked:
        succeeded = [evaluated(partition) for partition in due if partition not in together]
        if together:
            launcher.prepare(together)
        succeeded += map(evaluated, asked)
    succeeded.append(publish(launcher))
    keys = [key for partition, options in work.items() for key in selected_collections(project, partition, options)]
    summaries = summarise(project, keys)
    is_waiting = any(batch.partition in work for batch in project.batches.pending())
    is_complete = all(succeeded) and all(summary.is_complete for summary in summaries) and not is_waiting
    return Evaluated(is_complete, summaries, is_waiting=is_waiting)


def _side_by_side(project: Project, due: Work) -> Work:
    """The partitions to ask at once. Batches wait for nobody, and the embedded model needs the processor to itself."""
    if any(options.batch or options.offline for options in due.values()) or project.batches.pending():
        return {}
    models = {each: options for each, options in due.items() if is_model(each.model)}
    if any(find_model(project.config, each.model).kind == "local" for each in models):
        return {}
    return models if len(models) > 1 else {}


def _runnable(project: Project, work: Work, log: Log) -> Work:
    """A benchmark that has code to run and no sandbox is skipped, before any call is paid for."""
    due = {
        partition.benchmark
        for partition, options in work.items()
        if find_benchmark(partition.benchmark).needs_sandbox
        and not (options.dry_run or options.offline)
        and has_work(project, partition, options)
    }
    try:
        if due and open_sandbox(project).name == "unsandboxed":
            log("Code from models will run with no sandbox, as [sandbox] asks.")
    except NoSandbox as missing:
        work = {partition: options for partition, options in work.items() if partition.benchmark not in due}
        skipped = f"Skipped {', '.join(sorted(due))}. {missing}"
        if not work:
            raise RefusedInput(skipped) from None
        log(skipped)
    return work
