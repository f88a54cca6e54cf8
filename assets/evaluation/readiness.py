"""What can be known before any call: whether a run can succeed, and what it would cost."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from assets.evaluation.answers import ask_plans
from assets.evaluation.collection_settings import asked_models, judges_of, panel_for
from assets.evaluation.item_sources import dataset_of
from assets.evaluation.planner import Plan, missing_entries, plan_asking, selected_collections
from flawline.errors import DamagedData, RefusedInput
from flawline.records import Json
from flawline.registry import find_benchmark
from resources.batches.providers import batching_backend
from resources.calls import Caller, Wanted
from resources.models.budget import BYTES_PER_TOKEN, most_input_tokens, worst_case_usd
from resources.models.catalog import find_model, is_model
from resources.models.client import backend_of
from resources.project import Project
from resources.storage.costs import total
from resources.storage.ledger import Ledger
from resources.storage.splits import Splits
from schemas.names import Partition
from schemas.options.freeze import FreezeOptions
from schemas.options.run import RunOptions
from schemas.stored.ledger import BATCH_SHARE


@dataclass
class CostRange:
    """From no output to the output cap. An end is None where it cannot be known."""

    least_usd: float | None = 0.0
    most_usd: float | None = 0.0

    def add(self, least_usd: float | None, most_usd: float | None) -> None:
        self.least_usd, self.most_usd = total([self.least_usd, least_usd]), total([self.most_usd, most_usd])

    def __str__(self) -> str:
        if self.least_usd is None:
            return "price unknown (set usd_per_million_tokens)"
        if self.most_usd is None:
            return f"from ${self.least_usd:.2f}, with no output cap (max_tokens) to bound it"
        return f"${self.least_usd:.2f} to ${self.most_usd:.2f}"


@dataclass
class Estimate:
    """Each item's next calls; a strategy of several steps makes more."""

    items: int = 0
    calls: int = 0
    input_tokens: int = 0
    cost: CostRange = field(default_factory=CostRange)
    cost_in_batches: CostRange = field(default_factory=CostRange)

    def __str__(self) -> str:
        size = f"{self.items} items, {self.calls} calls to make, about {self.input_tokens:,} input tokens"
        in_batches = "" if self.cost_in_batches == self.cost else f" (in a batch, {self.cost_in_batches})"
        return f"{size}, {self.cost}{in_batches}"


def estimate(project: Project, partition: Partition, options: RunOptions) -> Estimate:
    """Replays the ledger, and counts what it lacks. Nothing is called or changed."""
    result = Estimate()
    backends = {}

    def count(wanted: Wanted) -> None:
        if wanted.model.name not in backends:
            backends[wanted.model.name] = backend_of(wanted.model, project)
        backend, most = backends[wanted.model.name], most_input_tokens(wanted.messages, wanted.params)
        price, cap = backend.price(wanted.messages, wanted.params), backend.output_cap(wanted.params)
        result.calls += 1
        result.input_tokens += most // BYTES_PER_TOKEN
        least_usd = price.of(most // BYTES_PER_TOKEN, 0) if price else None
        most_usd = price.of(most, cap) if price and cap else None
        share = BATCH_SHARE if wanted.may_be_batched and batching_backend(backend) else 1
        result.cost.add(least_usd, most_usd)
        result.cost_in_batches.add(least_usd and share * least_usd, most_usd and share * most_usd)

    with _with_its_split(project, partition) as project, Caller(project, is_offline=True) as caller:
        caller.on_wanted = count
        plans = plan_asking(project, partition, options, caller.ledger)
        result.items = sum(len(plan.manifest.records) for plan in plans)
        if is_model(partition.model):
            ask_plans(plans, caller, log=lambda message: None)
    return result


@contextmanager
def _with_its_split(project: Project, partition: Partition) -> Iterator[Project]:
    """A built-in split that is not frozen yet is generated aside."""
    benchmark, split = find_benchmark(partition.benchmark), partition.split
    if split not in benchmark.builtin_splits or project.splits.find(benchmark.name, split):
        yield project
        return
    aside = Project(project.folder, project.data)
    dataset = dataset_of(Caller(aside, is_offline=True), benchmark, split, FreezeOptions(), is_frozen=False)
    with tempfile.TemporaryDirectory() as folder:
        aside.splits = Splits(Path(folder))
        if dataset:
            aside.splits.freeze(benchmark.name, split, dataset, {})
        yield aside


def check_ready(project: Project, partition: Partition, options: RunOptions) -> None:
    """Raises `RefusedInput` for a missing key, an unknown provider, a budget that cannot be kept or a lost reply."""
    if options.dry_run or options.rebuild_only:
        return
    ledger = Ledger(project.ledger_folder)
    if options.offline:
        for key in selected_collections(project, partition, options):
            if missing := missing_entries(project, key, ledger):
                raise DamagedData(f"{missing} Restore the file, or run without --offline to ask again.")
        return
    plans = plan_asking(project, partition, options, ledger)
    try:
        _check_asked_models(project, [plan for plan in plans if plan.pending], options)
    except RefusedInput:
        # Replies that the ledger already holds need no key.
        if estimate(project, partition, options).calls:
            raise
    for judge in judges_of(panel_for(project, partition.collection())):
        _check_model(project, judge, {}, options)


def _check_asked_models(project: Project, plans: Sequence[Plan], options: RunOptions) -> None:
    for plan in plans:
        for name in asked_models(find_benchmark(plan.key.benchmark), plan.key.model, plan.variant):
            _check_model(project, name, plan.variant.params if name == plan.key.model else {}, options)


def _check_model(project: Project, name: str, params: Json, options: RunOptions) -> None:
    model = find_model(project.config, name)
    backend = backend_of(model, project)
    backend.check()
    if options.budget_usd is not None and model.kind == "agent":
        raise RefusedInput(f"{name} is an agent. Flawline does not see what it spends, and cannot keep it to a budget.")
    if options.budget_usd is not None:
        worst_case_usd(name, backend, [], model.settings.params | params)
