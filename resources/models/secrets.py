"""Keeps keys out of everything that is stored or shown."""

import os
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode, urlsplit

from flawline.records import Json

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"key|token|secret|password|auth|cookie|credential|sig", re.IGNORECASE)
_SECRET_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$")
_HEADER_PARAMS = ("extra_headers", "headers", "default_headers")


def public_url(url: str) -> str:
    parts = urlsplit(url)
    query = urlencode([(name, value) for name, value in parse_qsl(parts.query) if not _SECRET_NAME.search(name)])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path.rstrip("/"), query=query).geturl()


def public_params(params: Json) -> Json:
    return {
        name: {header: REDACTED if _SECRET_NAME.search(header) else text for header, text in value.items()}
        if name in _HEADER_PARAMS and isinstance(value, dict)
        else value
        for name, value in params.items()
    }


def known_secrets(key_variable: str | None, api_base: str | None, params: Json) -> list[str]:
    """Longest first, so that one which holds another goes whole."""
    found = [value for name, value in os.environ.items() if name == key_variable or _SECRET_VARIABLE.search(name)]
    parts = urlsplit(api_base or "")
    found += [parts.password or "", *(value for name, value in parse_qsl(parts.query) if _SECRET_NAME.search(name))]
    for headers in (params.get(name) for name in _HEADER_PARAMS):
        if isinstance(headers, dict):
            found += [str(text).rpartition(" ")[2] for name, text in headers.items() if _SECRET_NAME.search(name)]
    return sorted(set(found), key=len, reverse=True)


def scrub(text: str, secrets: Iterable[str], shortest: int) -> str:
    """Also replaces half of a surrogate pair, which no table can hold. Short "keys" are placeholders, often words."""
    for secret in secrets:
        if len(secret) >= shortest:
            text = text.replace(secret, REDACTED)
    return text.encode(errors="replace").decode()
