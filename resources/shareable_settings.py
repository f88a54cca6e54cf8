"""A project's settings as a colleague may have them, and the secrets that must not be in anything sent along."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from flawline.reading.text import read_text
from flawline.records import Json
from resources.models.secrets import known_secrets, public_params, public_url, public_words, secrets_in
from schemas.settings.config import Config
from schemas.settings.config_file import CONFIG_NAME

SHORTEST_SECRET = 12
"""Shorter values of such names are placeholders, which may well be words of a reply."""
_DECIDING = ("models", "variants", "judges", "contrasts")
"""The other tables are about this machine and its operation, and may hold an address that is itself a secret."""


def shareable_settings(folder: Path) -> str:
    """Comments are dropped, and prompts are written in, so that the file stands alone."""
    import tomlkit

    path = folder / CONFIG_NAME
    given = tomllib.loads(read_text(path)) if path.exists() else {}
    kept: Json = {name: given[name] for name in _DECIDING if name in given}
    for table in (*kept.get("models", {}).values(), *kept.get("variants", {}).values()):
        table.pop("limit", None)
        if "api_base" in table:
            (table["api_base"],) = public_words([public_url(table["api_base"])])
        if "params" in table:
            table["params"] = public_params(table["params"])
        for text in ("prompt", "system"):
            if file := table.pop(f"{text}_file", None):
                table[text] = read_text(folder / file)
    return tomlkit.dumps(kept)


def secrets_of(config: Config) -> dict[bytes, str]:
    """Each with where it is from."""
    return {
        secret.encode(errors="replace"): source for secret, source in _secrets(config) if len(secret) >= SHORTEST_SECRET
    }


def _secrets(config: Config) -> Iterator[tuple[str, str]]:
    yield from ((secret, "a key from the environment") for secret in known_secrets(None, None, {}))
    for name, model in config.models.items():
        own = set(known_secrets(model.api_key_env, model.api_base, model.params)) - set(known_secrets(None, None, {}))
        yield from ((secret, f"a key of models.{name}") for secret in own)
        in_command = f"a key in the command of models.{name}, which should read it from the environment"
        yield from ((secret, in_command) for secret in secrets_in(model.command or model.agent or ()))
    for name, variant in config.variants.items():
        own = set(known_secrets(None, None, variant.params)) - set(known_secrets(None, None, {}))
        yield from ((secret, f"a key of variants.{name}") for secret in own)
