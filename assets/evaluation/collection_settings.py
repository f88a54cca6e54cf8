"""The settings that decide what a collection asks and who judges it, and whether they have changed since."""

from collections.abc import Sequence
from dataclasses import asdict

from flawline.benchmark import Benchmark, Panel, Variant
from flawline.digests import digest
from flawline.records import Json
from flawline.registry import find_benchmark
from resources.models.catalog import find_model, is_model
from resources.models.meaning import meaning_of
from resources.models.secrets import public_params
from resources.project import Project
from resources.storage.outdated import noted_change
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, CollectionKey, Partition
from schemas.stored.manifests import Header, now

_MODEL_CHANGED = "the model's settings have changed since it was asked"
_PROMPT_CHANGED = "the prompt has changed since it was asked"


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


def changed_judges(project: Project, key: CollectionKey) -> str | None:
    header, present = project.manifests.header(key, "judging"), judging_settings(project, key)
    is_unchanged = meaning_of(header.settings) == meaning_of(present) if header else not present["panel"]
    return None if is_unchanged else "the judges or their prompts have changed since it was judged"


def changes_in(project: Project, partition: Partition) -> list[str]:
    """A sentence for each of the partition's collections that the settings have left behind."""
    changes = []
    for key in project.manifests.collections(partition):
        header = project.manifests.header(key)
        change = header and (changed_settings(project, header) or changed_judges(project, key))
        if change:
            changes.append(f"{key.variant}, round {key.round}: {change}.")
    return changes


def settings_version(project: Project, partition: Partition, variants: Sequence[str] = ()) -> str:
    """A digest of the prompts, parameters and judges of the variants that the partition has, and of these."""
    known = project.variants(find_benchmark(partition.benchmark))
    names = {*variants, *(key.variant for key in project.manifests.collections(partition))} & known.keys()
    asking = {name: asking_settings(project, partition.collection(name)) for name in sorted(names)}
    return meaning_of({"asking": asking, "judging": judging_settings(project, partition.collection())})[:32]
