"""When two spellings of settings ask for the same thing."""

from typing import Any

from flawline.digests import digest
from flawline.records import Json
from resources.models.secrets import public_settings


def meaning_of(settings: Json) -> str:
    """A digest that is the same for `temperature = 0` and `0.0`, and for an old key and a new one."""
    return digest(_with_whole_numbers(public_settings(settings)))


def _with_whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_whole_numbers(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_with_whole_numbers(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
