"""Files that are either whole or absent, and names that are safe as paths."""

import os
import re
import uuid
from pathlib import Path
from urllib.parse import quote

from flawline.digests import digest

_MAX_PART_LENGTH = 120


def path_part(name: str) -> str:
    """A different folder name for each name, even where the file system ignores case."""
    part = re.sub(r"%[0-9A-F]{2}|[A-Z]|^\.", _escape, quote(name, safe=""))
    return part if len(part) <= _MAX_PART_LENGTH else f"{part[: _MAX_PART_LENGTH - 20]}~{digest(name)[:16]}"


def _escape(match: re.Match[str]) -> str:
    return {".": "%2E"}.get(match[0]) or (match[0] if len(match[0]) > 1 else f"!{match[0].lower()}")


def path_of(root: Path, *names: str) -> Path:
    return root.joinpath(*(path_part(name) for name in names if name))


def aside(path: Path) -> Path:
    """A fresh name beside `path`, from which a rename is atomic."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{uuid.uuid4().hex}.tmp")


def write_atomically(path: Path, content: bytes) -> None:
    temporary = aside(path)
    try:
        temporary.write_bytes(content)
        move_into_place(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def move_into_place(temporary: Path, path: Path) -> None:
    sync(temporary)
    temporary.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
