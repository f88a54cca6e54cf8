"""What a run has to ask and judge, from its options, the settings and the manifests."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from flawline.benchmark import Benchmark, Panel, Variant
from flawline.digests import digest
from flawline.errors import RefusedInput, name_some, suggest
from flawline.ordering import first_items
from flawline.records import Item, Json
from flawline.registry import find_benchmark
from resources.ledger import Ledger
from resources.manifests import asks_alike
from resources.models.catalog import find_model, is_model
from resources.models.meaning import meaning_of
from resources.models.secrets import public_params
from resources.outdated import noted_change
from resources.project import Project
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, CollectionKey, Partition
from schemas.run_options import RunOptions
from schemas.stored import Header, ItemRecord, Manifest, now

_MODEL_CHANGED = "the model's settings have changed since it was asked"
_PROMPT_CHANGED = "the prompt has changed since it was asked"


@dataclass(frozen=True)
class Plan:
    """A collection's manifest, with a record for each item asked for, and the items that have no final one."""

    manifest: Manifest
    variant: Variant
    pending: list[Item]

    @property
    def key(self) -> CollectionKey:
        return self.manifest.header.key


def baselines_of(benchmark: Benchmark) -> list[str]:
    return [f"{BASELINE_PREFIX}{name}" for name in benchmark.baselines]


def asked_models(benchmark: Benchmark, model: str, variant: Variant) -> list[str]:
    return list(dict.fromkeys([model, *benchmark.other_models(variant)])) if is_model(model) else []


def judges_of(panel: Panel) -> list[str]:
    return list(dict.fromkeys(name for names in panel.values() for name in names))


def asking_settings(project: Project, key: CollectionKey) -> Json:
    benchmark = find_benchmark(key.benchmark)
    variant = project.variant(benchmark, key.variant)
    models = [find_model(project.config, name) for name in asked_models(benchmark, key.model, variant)]
    asking = {name: value for name, value in asdict(variant).items() if name != "name"}
    asking["params"] = public_params(variant.params)
    return {
        "model": models[0].identity | models[0].stated_abilities if models else {"baseline": key.model},
        "other_models": {model.name: model.identity | model.stated_abilities for model in models[1:]},
        # A baseline never sees the prompt, so a new one leaves it as it was.
        "variant": asking if models else {"base": variant.base, "settings": variant.settings},
        "asking_version": benchmark.asking_version,
    }


def panel_for(project: Project, key: CollectionKey) -> Panel:
    """Baselines are free, and stay so."""
    return {} if key.model.startswith(BASELINE_PREFIX) else project.panel(find_benchmark(key.benchmark))


def judging_settings(project: Project, key: CollectionKey) -> Json:
    panel = panel_for(project, key)
    return {
        "panel": panel,
        "models": {name: find_model(project.config, name).identity for name in judges_of(panel)},
        "templates": dict(find_benchmark(key.benchmark).judge_templates) if panel else {},
    }


def new_header(project: Project, key: CollectionKey, settings: Json, models: Sequence[str] = ()) -> Header:
    endpoints = {name: find_model(project.config, name).endpoint_from_environment for name in models}
    return Header(
        key=key,
        dataset_hash=project.splits.manifest(key.benchmark, key.split).dataset_hash,
        fingerprint=digest(settings),
        settings=settings,
        endpoints={name: endpoint for name, endpoint in endpoints.items() if endpoint},
        started_at=now(),
    )


def asking_header(project: Project, key: CollectionKey) -> Header:
    benchmark = find_benchmark(key.benchmark)
    models = asked_models(benchmark, key.model, project.variant(benchmark, key.variant))
    return new_header(project, key, asking_settings(project, key), models)


def judging_header(project: Project, key: CollectionKey) -> Header:
    return new_header(project, key, judging_settings(project, key), judges_of(panel_for(project, key)))


def check_partition(project: Project, partition: Partition) -> None:
    known = baselines_of(find_benchmark(partition.benchmark))
    if partition.model.startswith(BASELINE_PREFIX) and partition.model not in known:
        raise RefusedInput(f"{partition.benchmark} has no {partition.model}.{suggest(partition.model, known)}")
    if partition.model.startswith(IMPORT_PREFIX) and not project.manifests.collections(partition):
        raise RefusedInput(f"Nothing has been imported as {partition.model} for the split {partition.split!r}.")


def selected_collections(project: Project, partition: Partition, options: RunOptions) -> list[CollectionKey]:
    """Unless it is named, a collection whose settings have changed is left alone: nothing is bought again unasked."""
    check_partition(project, partition)
    benchmark = find_benchmark(partition.benchmark)
    if options.rebuild_only:
        return []
    if partition.model.startswith(IMPORT_PREFIX):
        return project.manifests.collections(partition)
    if not options.names_collections() and (existing := project.manifests.collections(partition)):
        return [
            key
            for key in existing
            if key.variant in project.variants(benchmark)
            and (header := project.manifests.header(key))
            and (not is_model(key.model) or asks_alike(header, asking_header(project, key)))
        ]
    variants = dict.fromkeys(options.variants or [benchmark.variants[0].name])
    return [partition.collection(variant, round) for round in options.rounds() for variant in variants]


def plan_asking(project: Project, partition: Partition, options: RunOptions, ledger: Ledger) -> list[Plan]:
    keys = selected_collections(project, partition, options)
    if partition.model.startswith(IMPORT_PREFIX):
        return []
    benchmark, items = find_benchmark(partition.benchmark), project.splits.items(partition.benchmark, partition.split)
    plans = []
    for key in keys:
        manifest, variant = (
            project.manifests.resume(asking_header(project, key), "replies"),
            project.variant(benchmark, key.variant),
        )
        wanted = set(manifest.records)
        if options.names_collections() or not wanted:
            wanted |= {item.id for item in first_items(items, options.limit)}
        asked = [item for item in items if item.id in wanted]
        manifest.records = {item.id: manifest.records.get(item.id) or ItemRecord(item_id=item.id) for item in asked}
        pending = [item for item in asked if not is_settled(project, manifest.records[item.id], ledger)]
        plans.append(Plan(manifest, variant, pending))
    return plans


def is_settled(project: Project, record: ItemRecord, ledger: Ledger) -> bool:
    if not record.is_final or any(step.entry not in ledger.shard(step.shard) for step in record.steps):
        return False
    if record.timed_out_after_s is None:
        return True
    limits = (find_model(project.config, step.model).settings.timeout_s for step in record.steps if step.model)
    return max(limits) <= record.timed_out_after_s


def missing_entries(project: Project, key: CollectionKey, ledger: Ledger) -> str | None:
    """Where the ledger lacks what the collection's manifests rest on."""
    manifests = (project.manifests.load(key, "replies"), project.manifests.load(key, "judging"))
    steps = [step for each in manifests if each for record in each.records.values() for step in record.steps]
    lost = [step for step in steps if step.entry not in ledger.shard(step.shard)]
    places = dict.fromkeys(project.ledger_folder / step.shard / step.file for step in lost)
    return f"{name_some(places)}: the ledger lacks {len(lost)} entries of {key}." if lost else None


def changed_settings(project: Project, header: Header) -> str | None:
    """What has changed since the collection was asked.

    Removing its model or variant from the settings is no change, and does not undo one that was seen before.
    """
    key, stored = header.key, header.settings
    if key.model.startswith(IMPORT_PREFIX):
        return None
    if key.variant not in project.variants(find_benchmark(key.benchmark)):
        return noted_change(project, header) or _changed_model(project, header)
    present = asking_settings(project, key)
    if meaning_of(present["other_models"]) != meaning_of(stored["other_models"]):
        return _MODEL_CHANGED
    is_prompt_alike = meaning_of(present | {"model": None}) == meaning_of(stored | {"model": None})
    return _changed_model(project, header) or (None if is_prompt_alike else _PROMPT_CHANGED)


def _changed_model(project: Project, header: Header) -> str | None:
    if not is_model(header.key.model):
        return None
    model, stored = find_model(project.config, header.key.model), header.settings["model"]
    if model.name not in project.config.models and model.identity["id"] != stored.get("id"):
        return _MODEL_CHANGED if noted_change(project, header) == _MODEL_CHANGED else None
    return None if meaning_of(model.identity | model.stated_abilities) == meaning_of(stored) else _MODEL_CHANGED
