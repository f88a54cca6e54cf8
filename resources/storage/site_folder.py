"""The report's folder. Pages are drawn aside, and renamed into place once all are whole, the first page last."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flawline.digests import digest
from flawline.records import Json
from flawline.report.addresses import FOLDERS, TEXTS
from flawline.report.listing import Write
from resources.storage.tables import GRACE_PERIOD_S


class SiteFolder:
    """A record of each part lies in `cache`, apart from the folder that people share. One writer at a time.

    A record holds each file's size and time, so a file that is lost, edited, or torn by a power cut is drawn again.
    """

    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._cache, self._aside = root, cache, cache / "aside"
        self._drawn: dict[str, Path] = {}
        self._records: dict[Path, Json] = {}
        self._new_records: list[Path] = []
        self._replaced: set[str] = set()

    def part(self, name: str, version: str, draw: Callable[[Write], Json]) -> Json:
        path = self._cache / f"{digest(name)[:24]}.json"
        record = _read(path)
        if record["version"] != version or any(
            _state(self._root / file) != was for file, was in record["files"].items()
        ):
            self._replaced |= record["files"].keys()
            files: Json = {}
            drawn = draw(lambda file, content: files.update({file: self._put_aside(file, content)}))
            record = {"version": version, "files": files, "facts": drawn}
            self._new_records.append(path)
        self._records[path] = record
        facts: Json = record["facts"]
        return facts

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """If drawing fails, the site stays as it was."""
        self._aside.mkdir(parents=True, exist_ok=True)
        try:
            yield
            self._commit()
        finally:
            shutil.rmtree(self._aside, ignore_errors=True)

    def _put_aside(self, file: str, content: str | bytes) -> list[int] | None:
        encoded, present = content.encode(errors="replace") if isinstance(content, str) else content, self._root / file
        if file not in self._drawn:
            if present.is_file() and present.stat().st_size == len(encoded) and present.read_bytes() == encoded:
                return _state(present)
            self._drawn[file] = self._aside / str(len(self._drawn))
            self._drawn[file].write_bytes(encoded)
        return _state(self._drawn[file])

    def _commit(self) -> None:
        # A page that is new is in place before any that stood already, and may now link to it, is replaced.
        for file in sorted(self._drawn, key=lambda file: ("/" not in file, (self._root / file).exists())):
            (self._root / file).parent.mkdir(parents=True, exist_ok=True)
            self._drawn[file].replace(self._root / file)
        for path in self._new_records:
            path.write_text(json.dumps(self._records[path]), encoding="utf-8")
        for path in set(self._cache.glob("*.json")) - self._records.keys():
            self._replaced |= _read(path)["files"].keys()
            path.unlink()
        self._sweep({file for record in self._records.values() for file in record["files"]})

    def _sweep(self, in_use: set[str]) -> None:
        """Texts stay for a while after they are replaced, for a reader who has the old page open."""
        for folder in FOLDERS:
            for path in (self._root / folder).glob("*.js" if folder == TEXTS else "*.html"):
                if (file := f"{folder}/{path.name}") in in_use:
                    continue
                if folder == TEXTS and file in self._replaced:
                    path.touch()
                elif folder != TEXTS or time.time() - path.stat().st_mtime > GRACE_PERIOD_S:
                    path.unlink()


def _read(path: Path) -> Json:
    with suppress(OSError, ValueError):
        record = json.loads(path.read_bytes())
        if isinstance(record, dict) and record.keys() == {"version", "files", "facts"}:
            return record
    return {"version": None, "files": {}}


def _state(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return [status.st_size, status.st_mtime_ns]
