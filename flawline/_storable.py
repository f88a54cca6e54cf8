"""Text that every file and table can hold."""

from typing import Any


def storable(value: Any) -> Any:
    """The JSON value with each half of a surrogate pair, which UTF-8 cannot encode, replaced by a question mark."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {storable(name): storable(inner) for name, inner in value.items()}
    return [storable(inner) for inner in value] if isinstance(value, list | tuple) else value
