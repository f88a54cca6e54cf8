"""What a project has: its splits, models, variants and runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from assets.evaluation.collection_settings import changed_judges, changed_settings
from assets.evaluation.planner import baselines_of
from assets.evaluation.state import PartitionState
from flawline.records import UNSCORED_STATUSES
from flawline.registry import benchmarks
from flawline.report.wording import counted
from resources.models.catalog import LOCAL, find_model, is_model, models_to_evaluate
from resources.project import Project
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, CollectionKey
from schemas.stored.batches import Batch


@dataclass(frozen=True)
class ListedSplit:
    """A built-in split that is not frozen yet has no `items`."""

    benchmark: str
    split: str
    items: int | None = None
    source: str = "built in, and frozen on first use"
    frozen_at: str | None = None


@dataclass(frozen=True)
class ListedModel:
    model: str
    id: str | None
    use: str
    runs: int


@dataclass(frozen=True)
class ListedVariant:
    benchmark: str
    variant: str
    base: str
    origin: str


@dataclass(frozen=True)
class ListedRun:
    """One model on one split, in one variant and round."""

    benchmark: str
    split: str
    model: str
    variant: str
    round: str
    started_at: str
    answered: int
    items: int
    state: str


def list_splits(project: Project) -> list[ListedSplit]:
    listed = []
    for name, benchmark in benchmarks().items():
        frozen = {each.split: each for each in project.splits.all(name)}
        for split in dict.fromkeys([*benchmark.builtin_splits, *frozen]):
            found = frozen.get(split)
            particulars = found.model_dump(include={"items", "source", "frozen_at"}) if found else {}
            listed.append(ListedSplit(name, split, **particulars))
    return listed


def list_models(project: Project) -> list[ListedModel]:
    runs = Counter(key.model for key in project.manifests.collections())
    baselines = [name for benchmark in benchmarks().values() for name in baselines_of(benchmark)]
    models = [name for name in (*project.config.models, *runs, LOCAL) if not name.startswith(BASELINE_PREFIX)]
    names = dict.fromkeys([*models, *baselines])
    return [ListedModel(name, _id_of(project, name), _use_of(project, name), runs[name]) for name in names]


def _id_of(project: Project, name: str) -> str | None:
    if not is_model(name):
        return None
    identity = find_model(project.config, name).identity  # It holds no key, where a command's arguments may.
    return str(identity.get("id") or " ".join(identity["command"]))


def _use_of(project: Project, name: str) -> str:
    if not is_model(name):
        return "imported" if name.startswith(IMPORT_PREFIX) else "baseline, not a model"
    judges = [
        judge for benchmark in benchmarks().values() for each in project.panel(benchmark).values() for judge in each
    ]
    use = "evaluated by default" if name in models_to_evaluate(project.config) else "evaluated when named"
    return f"{use}; judge" if name in judges else use


def list_variants(project: Project) -> list[ListedVariant]:
    listed = []
    for name, benchmark in benchmarks().items():
        for variant in project.variants(benchmark).values():
            origin = "flawline.toml" if variant.name in project.config.variants else "built in"
            is_default = variant.name == benchmark.variants[0].name
            listed.append(
                ListedVariant(name, variant.name, variant.base, f"{origin}, default" if is_default else origin)
            )
    return listed


def list_runs(project: Project) -> list[ListedRun]:
    """Oldest first. Baselines run beside every model, and are left out."""
    listed, batches = [], project.batches.pending()
    for key in project.manifests.collections():
        if key.benchmark not in benchmarks() or key.model.startswith(BASELINE_PREFIX):
            continue
        manifest = project.manifests.load(key)
        if manifest:
            answered = sum(record.status not in UNSCORED_STATUSES for record in manifest.records.values())
            items = len(manifest.records)
            state = _state_of(project, key) or _waiting(batches, key)
            state = state or ("complete" if answered == items else "incomplete")
            listed.append(ListedRun(*key, manifest.header.started_at, answered, items, state))
    return sorted(listed, key=lambda run: run.started_at)


def _state_of(project: Project, key: CollectionKey) -> str | None:
    if project.is_locked(*key.partition):
        return "running"
    header = project.manifests.header(key)
    change = header and (changed_settings(project, header) or changed_judges(project, key))
    problem = change or PartitionState(project, key.partition).first_problem(key)
    return f"out of date: {problem}" if problem else None


def _waiting(batches: Sequence[Batch], key: CollectionKey) -> str | None:
    own = [batch for batch in batches if batch.partition == key.partition]
    own = [batch for batch in own if key.variant in batch.options.variants or not batch.options.variants]
    own = [batch for batch in own if any(call.round == key.round for call in batch.calls.values())]
    calls = counted(sum(len(batch.calls) for batch in own), "call")
    return f"pending: {calls} in a batch since {own[0].sent_at[:16]}" if own else None
