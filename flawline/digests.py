"""Content hashes. Stored data is keyed by them, so their definition must never change."""

import hashlib
import json


def canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def digest(value: object) -> str:
    """SHA-256 of a JSON value, whatever the order of its keys."""
    return digest_bytes(canonical_json(value).encode())


def digest_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
