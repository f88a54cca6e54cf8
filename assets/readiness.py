"""What can be known before any call: whether there is work, whether it can succeed, and what it would cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from assets.freshness import PartitionState
from assets.judgements import is_judging_due
from assets.planning import Plan, asked_models, judges_of, missing_entries, panel_for, plan_asking, selected_collections
from assets.replies import ask_plans
from flawline.errors import DamagedData, RefusedInput
from flawline.records import Json
from flawline.registry import find_benchmark
from resources.calls import Caller, Wanted
from resources.ledger import Ledger
from resources.manifests import asks_alike
from resources.models.budget import BYTES_PER_TOKEN, most_input_tokens, output_cap, worst_case_usd
from resources.models.catalog import find_model, is_model
from resources.models.client import backend_of
from resources.project import Project
from schemas.names import Partition
from schemas.run_options import RunOptions


@dataclass
class Estimate:
    """Each item's next calls; a strategy of several steps makes more. A cost is None where it cannot be known."""

    items: int = 0
    calls: int = 0
    input_tokens: int = 0
    least_usd: float | None = 0.0
    most_usd: float | None = 0.0

    def __str__(self) -> str:
        if self.least_usd is None:
            cost = "price unknown"
        elif self.most_usd is None:
            cost = f"from ${self.least_usd:.2f}, with no output cap to bound it"
        else:
            cost = f"${self.least_usd:.2f} to ${self.most_usd:.2f}"
        return f"{self.items} items, {self.calls} calls to make, about {self.input_tokens:,} input tokens, {cost}"


def has_work(project: Project, partition: Partition, options: RunOptions) -> bool:
    if not project.splits.find(partition.benchmark, partition.split):
        return True
    ledger, state = Ledger(project.ledger_folder), PartitionState(project, partition)
    for plan in plan_asking(project, partition, options, ledger):
        present = project.manifests.header(plan.key)
        if plan.pending or not present or not asks_alike(present, plan.manifest.header):
            return True
    selected = selected_collections(project, partition, options)
    return not state.is_current() or any(is_judging_due(state, key, ledger) for key in selected)


def estimate(project: Project, partition: Partition, options: RunOptions) -> Estimate:
    """Replays the ledger, and counts what it lacks. Nothing is called or changed."""
    result = Estimate()
    backends = {}

    def count(wanted: Wanted) -> None:
        if wanted.model.name not in backends:
            backends[wanted.model.name] = backend_of(wanted.model, project)
        price, most = backends[wanted.model.name].price(), most_input_tokens(wanted.messages, wanted.params)
        result.calls += 1
        result.input_tokens += most // BYTES_PER_TOKEN
        if price is None or result.least_usd is None:
            result.least_usd = result.most_usd = None
            return
        result.least_usd += price.of(most // BYTES_PER_TOKEN, 0)
        cap = output_cap(wanted.params)
        result.most_usd = None if cap is None or result.most_usd is None else result.most_usd + price.of(most, cap)

    with Caller(project, is_offline=True) as caller:
        caller.on_wanted = count
        plans = plan_asking(project, partition, options, caller.ledger)
        result.items = sum(len(plan.manifest.records) for plan in plans)
        if is_model(partition.model):
            ask_plans(plans, caller, log=lambda message: None)
    return result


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
    if options.budget_usd is not None:
        worst_case_usd(name, backend.price(), [], model.settings.params | params)
