"""Keeps keys out of everything that is stored or shown."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlencode, urlsplit

from flawline._storable import storable
from flawline.records import Json

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"key|token|secret|password|auth|cookie|credential|sig", re.IGNORECASE)
_SECRET_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$")
_HEADER_PARAMS = ("extra_headers", "headers", "default_headers")
_QUERY_PARAMS = ("extra_query", "default_query")
# Stricter, for a request's body: a parameter that is wrongly hidden would make two different requests look alike.
_CREDENTIAL = re.compile(
    r"(?:key|key_?id|token|secret|passw(?:or)?d|auth|authorization|cookie|credentials?|signature)$", re.IGNORECASE
)
_NO_CREDENTIAL = re.compile(r"(?:^|_)(?:(?:eos|bos|pad|unk|sep|stop|start|end)_token|cache_key)$", re.IGNORECASE)
_SCHEMA_PARAMS = ("tools", "response_format", "guided_json")
"""Their names are those of a schema's fields, such as a tool's argument `key`."""
_SECRET_IN_TEXT = re.compile(
    r"\b(sk-[\w-]{12,})|bearer +([\w.+/=-]{12,})|://[^/\s:@]+:([^/\s@]+)@"
    r"|(?:key|token|secret|password)['\"]?(?:=| |: ?)['\"]?([\w.+/=-]{12,})",
    re.IGNORECASE,
)


def public_url(url: str) -> str:
    parts = urlsplit(url)
    query = urlencode([(name, value) for name, value in parse_qsl(parts.query) if not _SECRET_NAME.search(name)])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path.rstrip("/"), query=query).geturl()


def public_params(params: Json) -> Json:
    public: Json = _hidden(params, (), [])
    return public


def public_words(words: Sequence[str]) -> list[str]:
    """A command or an address, without the keys that are written into it."""
    secrets = secrets_in(words)
    return [scrub(word, secrets, shortest=1) for word in words]


def secrets_in(words: Sequence[str]) -> list[str]:
    return [found[found.lastindex or 0] for found in _SECRET_IN_TEXT.finditer(" ".join(words))]


def public_settings(settings: Any) -> Any:
    """A collection's settings, as this release would have stored them. The first one missed some keys."""
    if not isinstance(settings, dict):
        return settings
    public = {name: public_settings(value) for name, value in settings.items()}
    if isinstance(settings.get("params"), dict):
        public["params"] = public_params(settings["params"])
    if isinstance(settings.get("command"), list):
        public["command"] = public_words(settings["command"])
    if isinstance(settings.get("api_base"), str):
        (public["api_base"],) = public_words([settings["api_base"]])
    return public


def known_secrets(key_variable: str | None, api_base: str | None, params: Json) -> list[str]:
    """Each as it is sent, and as a message may quote it. Longest first, so that one which holds another goes whole."""
    found = [value for name, value in os.environ.items() if name == key_variable or _SECRET_VARIABLE.search(name)]
    parts = urlsplit(api_base or "")
    found += [parts.password or "", *(value for name, value in parse_qsl(parts.query) if _SECRET_NAME.search(name))]
    found += secrets_in([api_base or ""])
    _hidden(params, (), found)
    return sorted({spelling for secret in found for spelling in _spellings(secret)}, key=len, reverse=True)


def scrub(text: str, secrets: Iterable[str], shortest: int) -> str:
    """Also replaces half of a surrogate pair, which no table can hold. Short "keys" are placeholders, often words."""
    for secret in secrets:
        if len(secret) >= shortest:
            text = text.replace(secret, REDACTED)
    return str(storable(text))


def _spellings(secret: str) -> Iterator[str]:
    bare = storable(re.sub(r"^\s*(?:bearer|basic|token) ", "", secret, flags=re.IGNORECASE).strip())
    yield from (bare, quote(bare, safe=""), quote_plus(bare), json.dumps(bare)[1:-1])


def _hidden(value: Any, path: tuple[str, ...], found: list[str]) -> Any:
    """The value with its secrets replaced. They are added to `found`."""
    if isinstance(value, dict):
        return {name: _hidden(inner, (*path, name), found) for name, inner in value.items()}
    if isinstance(value, list):
        return [_hidden(inner, path, found) for inner in value]
    if any(name in _SCHEMA_PARAMS for name in path):
        return value
    if _is_secret(path, value):
        found.append(str(value))
        return REDACTED
    if not isinstance(value, str):
        return value
    found += secrets_in([value])
    return public_words([value])[0]


def _is_secret(path: tuple[str, ...], value: Any) -> bool:
    if path[0] in _HEADER_PARAMS and len(path) > 1:
        return _SECRET_NAME.search(path[1]) is not None
    if not isinstance(value, str):
        return False
    is_in_query = path[0] in _QUERY_PARAMS and len(path) > 1 and _SECRET_NAME.search(path[1]) is not None
    return is_in_query or any(_CREDENTIAL.search(name) and not _NO_CREDENTIAL.search(name) for name in path)
