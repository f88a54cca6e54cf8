"""A checked manuscript's own folder, which no table, report or export reads."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Findings
from flawline.digests import digest
from flawline.errors import RefusedInput
from resources.project import Project
from resources.storage.files import path_of, write_atomically

MANUSCRIPTS = "manuscripts"

Record = TypeVar("Record")


@dataclass(frozen=True)
class Text:
    path: str
    manuscript: Manuscript


@dataclass(frozen=True)
class Remarks:
    findings: Findings
    models: list[str]
    variant: str


def name_of(path: Path) -> str:
    """Of its partition. Many manuscripts are called main.tex."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", path.stem).strip("-")[:40]
    return f"{stem or 'manuscript'}-{digest(path.as_uri())[:8]}"


class CheckStore:
    """It holds one record of each type. All are derived, from the author's files and the ledger."""

    def __init__(self, project: Project, name: str) -> None:
        self._folder = path_of(project.data / MANUSCRIPTS, name)
        self.page = self._folder / "index.html"

    def save(self, record: object) -> None:
        write_atomically(self._path(type(record)), TypeAdapter(type(record)).dump_json(record))

    def find(self, kind: type[Record]) -> Record | None:
        try:
            return TypeAdapter(kind).validate_json(self._path(kind).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def load(self, kind: type[Record]) -> Record:
        record = self.find(kind)
        if record is None:
            raise RefusedInput(f"{self._path(kind)} is missing. Run the whole job, or `flawline check`.")
        return record

    def forget(self, *kinds: type) -> None:
        """With the page, so that nothing said of an earlier text passes as current."""
        for path in (self.page, *map(self._path, kinds)):
            path.unlink(missing_ok=True)

    def _path(self, kind: type) -> Path:
        return self._folder / f"{kind.__name__.lower()}.json"
