"""A note beside a collection that was seen to be stale, which outlasts the settings that showed it to be."""

import json
from contextlib import suppress
from pathlib import Path

from resources.files import path_of, write_atomically
from resources.project import Project
from schemas.stored import FORMAT, Header

FILE_NAME = "outdated.json"


def noted_change(project: Project, header: Header) -> str | None:
    with suppress(FileNotFoundError, ValueError):
        note = json.loads(_path(project, header).read_bytes())
        return str(note["change"]) if note["fingerprint"] == header.fingerprint else None
    return None


def note_change(project: Project, header: Header, change: str | None) -> None:
    """None takes the note back."""
    if change is None:
        _path(project, header).unlink(missing_ok=True)
    elif change != noted_change(project, header):
        note = {"format": FORMAT, "fingerprint": header.fingerprint, "change": change}
        write_atomically(_path(project, header), json.dumps(note).encode())


def _path(project: Project, header: Header) -> Path:
    return path_of(project.data / "collections", *header.key) / FILE_NAME
