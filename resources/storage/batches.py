"""The batches that are pending, a file each."""

import json
from contextlib import suppress
from pathlib import Path

from flawline.errors import DamagedData
from resources.storage.files import write_atomically
from schemas.stored.batches import Batch
from schemas.stored.manifests import check_format


class Batches:
    def __init__(self, root: Path) -> None:
        self._root = root

    def path(self, batch: Batch) -> Path:
        return self._root / f"{batch.name}.json"

    def pending(self) -> list[Batch]:
        """Oldest first."""
        batches = []
        for path in self._root.glob("*.json"):
            with suppress(FileNotFoundError):  # Another run has just collected it.
                batches.append(_read(path))
        return sorted(batches, key=lambda batch: batch.sent_at)

    def save(self, batch: Batch) -> None:
        write_atomically(self.path(batch), json.dumps(batch.model_dump()).encode())

    def forget(self, batch: Batch) -> None:
        self.path(batch).unlink(missing_ok=True)


def _read(path: Path) -> Batch:
    try:
        return Batch.model_validate(check_format(json.loads(path.read_bytes()), path))
    except ValueError as error:
        raise DamagedData(
            f"{path}: this record of a batch cannot be read. Restore it, or delete it to have its calls made again."
        ) from error
