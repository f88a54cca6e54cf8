"""`flawline run`."""

import uuid
from collections.abc import Sequence

from assets.evaluation.planner import baselines_of, check_partition, selected_collections
from assets.evaluation.readiness import check_ready, estimate, has_work
from assets.evaluation.state import PartitionState
from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks, find_benchmark
from flawline.sandbox import NoSandbox
from pipelines.cli.terminal import say
from pipelines.commands.summary import summarise
from pipelines.instance.launcher import Launcher
from pipelines.operations.report import publish
from resources.models.catalog import LOCAL, is_model, models_to_evaluate
from resources.project import Project
from resources.sandbox import open_sandbox
from schemas.names import BASELINE_PREFIX, Partition, check_name
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions

Work = dict[Partition, RunOptions]


def run_evaluations(names: Sequence[str], models: Sequence[str], split: str, options: RunOptions) -> int:
    project = Project.from_environment()
    options.check()
    if options.budget_usd is not None:
        options = options.model_copy(update={"budget_name": uuid.uuid4().hex})
    models = [check_name("model", model) for model in models or models_to_evaluate(project.config)]
    work = _work(project, _benchmarks(project, names, check_name("split", split), options), models, split, options)
    work = _runnable(project, work)
    if LOCAL in models and LOCAL not in project.config.models:
        say("The embedded model, local, is there to show the path. It is too small to score.")
    with Launcher(project) as launcher:
        for items in dict.fromkeys(Partition(*partition[:2]) for partition in work):
            if not PartitionState(project, items).is_current() and not launcher.freeze(items, FreezeOptions()):
                return 1
        if options.dry_run:
            _print_estimates(project, work)
            return 0
        return evaluate(project, launcher, work)


def evaluate(project: Project, launcher: Launcher, work: Work) -> int:
    due = {partition: options for partition, options in work.items() if has_work(project, partition, options)}
    for partition, options in due.items():
        check_ready(project, partition, options)
    succeeded = []
    for partition, options in due.items():
        say(f"Evaluating {partition}")
        succeeded.append(launcher.evaluate(partition, options))
    succeeded.append(publish(project, launcher))
    keys = [key for partition, options in work.items() for key in selected_collections(project, partition, options)]
    is_complete = summarise(project, keys)
    print(f"Report: {project.report}")
    return 0 if is_complete and all(succeeded) else 1


def _benchmarks(project: Project, names: Sequence[str], split: str, options: RunOptions) -> list[Benchmark]:
    """Unless they are named, benchmarks that lack the split or the variants are passed over."""
    chosen = [find_benchmark(name) for name in dict.fromkeys(names or benchmarks())]
    known_variants = {name for benchmark in chosen for name in project.variants(benchmark)}
    for variant in options.variants:
        if variant not in known_variants:
            raise RefusedInput(f"There is no variant {variant!r}.{suggest(variant, known_variants)}")
    if options.variants and not names:
        chosen = [benchmark for benchmark in chosen if project.variants(benchmark).keys() & set(options.variants)]
    return project.splits.having(chosen, split, are_named=bool(names))


def _work(project: Project, chosen: list[Benchmark], models: list[str], split: str, options: RunOptions) -> Work:
    work = {}
    for benchmark in chosen:
        own = [variant for variant in options.variants if variant in project.variants(benchmark)]
        own_options = options.model_copy(update={"variants": own or [benchmark.variants[0].name]})
        for model in (*models, *baselines_of(benchmark)):
            if model != "baselines" and (len(chosen) == 1 or not _is_anothers(project, benchmark, split, model)):
                check_partition(project, Partition(benchmark.name, split, model))
                work[Partition(benchmark.name, split, model)] = own_options
    for model in set(models) - {"baselines", *(partition.model for partition in work)}:
        check_partition(project, Partition(chosen[0].name, split, model))
    return work


def _runnable(project: Project, work: Work) -> Work:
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
            say("Code from models will run with no sandbox, as [sandbox] asks.")
    except NoSandbox as missing:
        work = {partition: options for partition, options in work.items() if partition.benchmark not in due}
        skipped = f"Skipped {', '.join(sorted(due))}. {missing}"
        if not work:
            raise RefusedInput(skipped) from None
        say(skipped)
    return work


def _is_anothers(project: Project, benchmark: Benchmark, split: str, model: str) -> bool:
    """A baseline or an import belongs to one benchmark."""
    if model.startswith(BASELINE_PREFIX):
        return model not in baselines_of(benchmark)
    return not is_model(model) and not project.manifests.collections(Partition(benchmark.name, split, model))


def _print_estimates(project: Project, work: Work) -> None:
    for partition, options in work.items():
        if is_model(partition.model):
            print(f"{partition}: {estimate(project, partition, options)}.")
    print("Nothing was called. Later steps of a strategy, and judges, depend on the replies and are not counted.")
