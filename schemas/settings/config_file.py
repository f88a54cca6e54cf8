"""Reads `flawline.toml`, and says where it is wrong."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from flawline.errors import RefusedInput, suggest
from flawline.reading.text import read_text
from flawline.registry import benchmarks
from schemas.names import BASELINE_PREFIX, IMPORT_PREFIX, check_name
from schemas.settings.config import Config

CONFIG_NAME = "flawline.toml"
MAX_CONFIG_CHARS = 2**20


def read_config(path: Path) -> Config:
    """A project needs no file: without one, every setting has its default."""
    if not path.exists():
        return Config()
    text = read_text(path)
    if len(text) > MAX_CONFIG_CHARS:
        raise RefusedInput(f"{path}: the file is over the limit of {MAX_CONFIG_CHARS:,} characters.")
    try:
        config = Config.model_validate(tomllib.loads(text))
        _check_names(config)
    except tomllib.TOMLDecodeError as error:
        hint = " Quotation marks must be straight ones." if any(mark in text for mark in "“”‘’") else ""
        raise RefusedInput(f"{path}: this is not valid TOML: {error}.{hint}") from error
    except RecursionError as error:
        raise RefusedInput(f"{path}: the settings are nested too deeply.") from error
    except ValidationError as error:
        raise RefusedInput("\n".join(_explain(path, error))) from None
    except RefusedInput as error:
        raise RefusedInput(f"{path}: {error}") from error
    return config


def _explain(path: Path, error: ValidationError) -> list[str]:
    lines = []
    for problem in error.errors()[:5]:
        place, cause = ".".join(map(str, problem["loc"][:6])), problem["msg"].removeprefix("Value error, ")
        if problem["loc"][:1] == ("models",) and isinstance(problem["input"], dict) and len(problem["loc"]) == 2:
            nested = [name for name, value in problem["input"].items() if isinstance(value, dict) and "id" in value]
            if nested:
                cause = f'a name with a dot needs quotation marks: [models."{problem["loc"][1]}.{nested[0]}"]'
        lines.append(f"{path}{', ' + place if place else ''}: {cause}{'' if cause.endswith(('.', '?')) else '.'}")
    return lines


def _check_names(config: Config) -> None:
    for name in config.models:
        if check_name("model", name) == "baselines" or name.startswith((BASELINE_PREFIX, IMPORT_PREFIX)):
            raise RefusedInput(f"The model name {name!r} is reserved.")
    for name, variant in config.variants.items():
        check_name("variant", name)
        if variant.benchmark not in benchmarks():
            unknown = variant.benchmark
            raise RefusedInput(f"variants.{name}: there is no benchmark {unknown!r}.{suggest(unknown, benchmarks())}")
    known = {setting for benchmark in benchmarks().values() for setting in benchmark.judge_settings}
    for setting in config.judges.keys() - known:
        raise RefusedInput(f"judges: {setting!r} is not a setting.{suggest(setting, known)}")
    for benchmark in benchmarks().values():
        if panel := {name: config.judges[name] for name in benchmark.judge_settings if config.judges.get(name)}:
            benchmark.check_panel(panel)
