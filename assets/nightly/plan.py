"""What a night asks: the partitions and options that `[nightly]` stands for."""

from assets.evaluation.planner import as_asked_of, is_closed_to
from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, suggest
from flawline.registry import benchmarks, find_benchmark
from resources.models.catalog import find_model, models_to_evaluate
from resources.project import Project
from schemas.names import CollectionKey, Partition, check_name
from schemas.options.run import RunOptions
from schemas.settings.config_file import CONFIG_NAME
from schemas.settings.nightly import NightlySettings


def nightly_settings(project: Project) -> NightlySettings:
    if project.config.nightly is None:
        raise RefusedInput(f"{project.folder / CONFIG_NAME} has no [nightly] table.")
    return project.config.nightly


def night_work(project: Project, round: str) -> dict[Partition, RunOptions]:
    """Each model on each benchmark has an even share of the budget, so that none can starve another.

    The night's total is capped too, since an edit to the list of models makes new shares.
    """
    settings = nightly_settings(project)
    try:
        variants = _variants_by_benchmark(project, settings)
        models = [
            find_model(project.config, name).name for name in settings.models or models_to_evaluate(project.config)
        ]
    except RefusedInput as error:
        raise RefusedInput(f"{project.folder / CONFIG_NAME}, nightly: {error}") from error
    partitions = dict.fromkeys(Partition(name, settings.split, model) for name in variants for model in models)
    partitions = dict.fromkeys(partition for partition in partitions if not is_closed_to(project, partition))
    work = {
        partition: RunOptions(
            variants=variants[partition.benchmark],
            round=round,
            limit=settings.limit,
            batch=settings.batch,
            budget_usd=None if settings.budget_usd is None else settings.budget_usd / len(partitions),
            budget_name=f"{round} {partition}",
            night_budget_usd=settings.budget_usd,
        )
        for partition in partitions
    }
    return {partition: as_asked_of(project, partition, options) for partition, options in work.items()}


def night_collections(project: Project, round: str) -> list[CollectionKey]:
    work = night_work(project, round)
    return [partition.collection(variant, round) for partition, options in work.items() for variant in options.variants]


def _variants_by_benchmark(project: Project, settings: NightlySettings) -> dict[str, list[str]]:
    chosen = [find_benchmark(name) for name in settings.benchmarks or benchmarks()]
    _refuse_unknown("variant", settings.variants, {name for each in chosen for name in project.variants(each)})
    _refuse_unknown("metric", settings.metrics, {m.name for each in chosen for m in each.metrics if m.is_rate})
    chosen = project.splits.having(chosen, check_name("split", settings.split), are_named=bool(settings.benchmarks))
    return {benchmark.name: _variants(project, benchmark, settings) for benchmark in chosen}


def _variants(project: Project, benchmark: Benchmark, settings: NightlySettings) -> list[str]:
    return [name for name in settings.variants if name in project.variants(benchmark)] or [benchmark.variants[0].name]


def _refuse_unknown(kind: str, names: list[str], known: set[str]) -> None:
    for name in names:
        if name not in known:
            raise RefusedInput(f"there is no {kind} {name!r}.{suggest(name, known)}")
