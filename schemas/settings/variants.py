"""The ways of asking that a project has: a benchmark's own, and the user's, built on them."""

from dataclasses import replace
from pathlib import Path

from flawline.benchmark import Benchmark, Variant
from flawline.errors import RefusedInput, suggest
from flawline.prompts import placeholders
from flawline.reading.text import read_text
from flawline.records import Json
from schemas.settings.config import Config, VariantSettings
from schemas.settings.config_file import CONFIG_NAME


def variants_of(benchmark: Benchmark, config: Config, folder: Path) -> dict[str, Variant]:
    built_in = {variant.name: variant for variant in benchmark.variants}
    own = {}
    for name, settings in config.variants.items():
        if settings.benchmark == benchmark.name:
            try:
                own[name] = _derive(name, settings, built_in, folder)
                benchmark.check_variant(own[name])
            except RefusedInput as error:
                raise RefusedInput(f"{folder / CONFIG_NAME}, variants.{name}: {error}") from error
    return built_in | own


def _derive(name: str, given: VariantSettings, built_in: dict[str, Variant], folder: Path) -> Variant:
    if name in built_in:
        raise RefusedInput("that is the name of a built-in variant. Choose another.")
    base_name = given.base or next(iter(built_in))
    if base_name not in built_in:
        raise RefusedInput(f"there is no built-in variant {base_name!r}.{suggest(base_name, built_in)}")
    base = built_in[base_name]
    prompt = read_text(folder / given.prompt_file) if given.prompt_file else given.prompt
    system = read_text(folder / given.system_file) if given.system_file else given.system
    templates = dict(base.templates)
    if prompt is not None:
        templates["prompt"] = _complete(prompt.strip(), placeholders(base.templates["prompt"]))
    return replace(
        base,
        name=name,
        templates=templates,
        system=base.system if system is None else system.strip(),
        settings=_settings(given.settings | (given.model_extra or {}), base),
        params=base.params | given.params,
    )


def _complete(prompt: str, needed: list[str]) -> str:
    """What the prompt does not place goes after it, so that a few lines of instruction are a whole variant."""
    from rapidfuzz.distance import OSA

    if not prompt:
        raise RefusedInput("the prompt is empty.")
    used = placeholders(prompt)
    missing = [name for name in needed if name not in used]
    for name in missing:
        for other in used:
            if other not in needed and OSA.distance(name, other) <= len(name) // 3:
                raise RefusedInput(f"the prompt has {{{other}}}. Did you mean {{{name}}}?")
    return "\n\n".join([prompt, *(f"{{{name}}}" for name in missing)])


def _settings(given: Json, base: Variant) -> Json:
    for name, value in given.items():
        if name not in base.settings:
            known = [*base.settings, *VariantSettings.model_fields]
            raise RefusedInput(f"{name!r} is not a setting of {base.name}.{suggest(name, known)}")
        default = base.settings[name]
        if default is not None and type(value) is not type(default) and (type(value), type(default)) != (int, float):
            raise RefusedInput(f"{name} is {value!r}, and must be a value like {default!r}.")
    return base.settings | given
