"""The append-only record of every call.

A shard is a folder for one benchmark, model and round, so that a night's run reads only that night's entries. Each
writer has a file of its own in it. Each line is a JSON object that opens with the hash of the rest, which is its id.
"""

import asyncio
import fcntl
import json
import os
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from flawline.digests import canonical_json, digest_bytes
from flawline.errors import DamagedData
from flawline.records import Json
from resources.models.meaning import meaning_of
from resources.storage.files import path_part, sync
from resources.storage.spare_room import SpareRoom
from schemas.stored.ledger import Entry, Record, format_of
from schemas.stored.manifests import check_format, now

_ID_LENGTH = 32
_OPENING = b'{"id":"'
_BODY_START = len(_OPENING) + _ID_LENGTH + len('",')
_CLAIMS: dict[str, asyncio.Event] = {}
"""The calls that this process is making. The system's locks keep only other processes out."""


class _Place(NamedTuple):
    path: Path
    offset: int
    length: int


def shard_name(benchmark: str, source: str, round: str) -> str:
    return "/".join(map(path_part, (benchmark, source, round)))


class Shard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[str, _Place] = {}
        self._ids_by_key: dict[str, list[str]] = {}
        self._params_by_meaning: dict[str, list[Json]] = {}
        self._seen_params: set[str] = set()
        self._spare = SpareRoom(folder)
        self._read_up_to: dict[str, int] = {}
        self._writer: tuple[Path, int] | None = None
        self._descriptors: list[int] = []
        self._lock_descriptor: int | None = None
        self.refresh()

    def __contains__(self, entry_id: str) -> bool:
        return entry_id in self._places

    def __iter__(self) -> Iterator[Entry]:
        return map(self.entry, list(self._places))

    def entry(self, entry_id: str) -> Entry:
        return Entry.from_json(json.loads(self.line(entry_id)))

    def line(self, entry_id: str) -> bytes:
        """The entry as it is stored."""
        if entry_id not in self._places:
            self.refresh()
        if entry_id not in self._places:
            raise DamagedData(
                f"{self._folder}: the ledger lacks the entry {entry_id}. Restore it, or repeat the run to ask again."
            )
        place = self._places[entry_id]
        with place.path.open("rb") as file:
            file.seek(place.offset)
            return file.read(place.length).rstrip() + b"\n"

    def entries_for(self, key: str) -> list[Entry]:
        """Oldest first."""
        entries = map(self.entry, self._ids_by_key.get(key, ()))
        return sorted(entries, key=lambda entry: (entry.at, entry.id))

    def has_reply(self, key: str) -> bool:
        """Whether the model has answered this call. An error or a time-out is no answer."""
        return any(entry.is_final and entry.reply.status != "timed_out" for entry in self.entries_for(key))

    def spellings_of(self, params: Json) -> list[Json]:
        """Each way in which stored requests wrote these parameters. A key hashes them as they were written."""
        return self._params_by_meaning.get(meaning_of({"params": params}), [])

    def file_of(self, entry_id: str) -> str:
        return self._places[entry_id].path.name

    def room_for(self, size: int) -> AbstractContextManager[None]:
        """Within it, `append` keeps an entry of that size even on a full disk, though it still raises the error."""
        return self._spare.promising(size)

    def refresh(self) -> None:
        """Take in what other writers have added."""
        if not self._folder.exists():
            return
        for file in os.scandir(self._folder):
            if file.name.endswith(".jsonl") and file.stat().st_size > self._read_up_to.get(file.name, 0):
                for entry, place in _read_lines(Path(file.path), self._read_up_to.get(file.name, 0)):
                    self._index(entry, place)

    def append(self, key: str, record: Record) -> Entry:
        """Once this returns, the entry survives the death of the process. `flush` makes it survive the machine's."""
        entry = {"format": format_of(record.request), "key": key, "at": now(), "nonce": uuid.uuid4().hex[:8]}
        entry |= record.as_json()
        body = json.dumps(entry, separators=(",", ":"), allow_nan=False).encode()[1:]
        entry_id = digest_bytes(body)[:_ID_LENGTH]
        line = _OPENING + entry_id.encode() + b'",' + body + b"\n"
        try:
            path, descriptor = self._writer or self._open_writer()
            written = 0
            while written < len(line):
                written += os.write(descriptor, line[written:])
        except OSError as error:
            self._writer = None  # Nothing may follow a torn line.
            self._spare.keep(line)
            raise OSError(error.errno, error.strerror, str(self._folder)) from error
        entry = {"id": entry_id, **entry}
        self._index(entry, _Place(path, self._read_up_to.get(path.name, 0), len(line)))
        return Entry.from_json(entry)

    def flush(self) -> None:
        if writer := self._writer:
            os.fsync(writer[1])

    @asynccontextmanager
    async def claim(self, key: str) -> AsyncIterator[None]:
        """Keep other tasks and processes from buying this call: two aliases, splits or judges may want the same one."""
        while key in _CLAIMS:
            await _CLAIMS[key].wait()
        _CLAIMS[key] = asyncio.Event()
        try:
            descriptor, byte = self._lock_file(), int(key[:12], 16)
            while not _try_lock(descriptor, byte):
                await asyncio.sleep(0.2)
            try:
                self.refresh()
                yield
            finally:
                fcntl.lockf(descriptor, fcntl.LOCK_UN, 1, byte)
        finally:
            _CLAIMS.pop(key).set()

    def close(self) -> None:
        self._spare.close()
        self.flush()
        while self._descriptors:
            os.close(self._descriptors.pop())
        self._writer = self._lock_descriptor = None

    def _index(self, entry: Json, place: _Place) -> None:
        self._places[entry["id"]] = place
        self._ids_by_key.setdefault(entry["key"], []).append(entry["id"])
        self._read_up_to[place.path.name] = place.offset + place.length
        params = entry.get("request", {}).get("params") if "completion" in entry else None
        if params and (written := canonical_json(params)) not in self._seen_params:
            self._seen_params.add(written)
            self._params_by_meaning.setdefault(meaning_of({"params": params}), []).append(params)

    def _open(self, path: Path, flags: int) -> int:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._descriptors.append(os.open(path, os.O_CREAT | flags, 0o666))
        return self._descriptors[-1]

    def _open_writer(self) -> tuple[Path, int]:
        path = self._folder / f"{now()[:10]}-{uuid.uuid4().hex[:12]}.jsonl"
        self._writer = path, self._open(path, os.O_WRONLY | os.O_EXCL | os.O_APPEND)
        sync(self._folder)
        return self._writer

    def _lock_file(self) -> int:
        if self._lock_descriptor is None:
            self._lock_descriptor = self._open(self._folder / ".lock", os.O_RDWR)
        return self._lock_descriptor


class Ledger:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._shards: dict[str, Shard] = {}

    def shard(self, name: str) -> Shard:
        if name not in self._shards:
            self._shards[name] = Shard(self._root / name)
        return self._shards[name]

    def shard_names(self) -> list[str]:
        return [folder.relative_to(self._root).as_posix() for folder in sorted(self._root.glob("*/*/*/"))]

    def close(self) -> None:
        while self._shards:
            self._shards.popitem()[1].close()


def _try_lock(descriptor: int, byte: int) -> bool:
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _read_lines(path: Path, offset: int) -> Iterator[tuple[Json, _Place]]:
    """A bad last line is one that a crash tore, or that is being written. A bad line before a good one is damage."""
    first_bad: int | None = None
    with path.open("rb") as file:
        file.seek(offset)
        for line in file:
            stated_id = line[len(_OPENING) : len(_OPENING) + _ID_LENGTH]
            if digest_bytes(line[_BODY_START:].rstrip())[:_ID_LENGTH].encode() == stated_id:
                if first_bad is not None:
                    number = path.read_bytes().count(b"\n", 0, first_bad) + 1
                    raise DamagedData(
                        f"{path}, line {number}: this ledger entry has been changed. Restore the file, or delete the "
                        "line to have its call made again."
                    )
                yield check_format(json.loads(line), path), _Place(path, offset, len(line))
            elif first_bad is None and line.strip():
                first_bad = offset
            if not line.endswith(b"\n"):
                return  # What follows would be the rest of this line, written meanwhile.
            offset += len(line)
