"""Each collection's manifests: what was asked or judged, under which settings, and where the ledger holds it."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flawline.digests import digest, digest_bytes
from flawline.errors import DamagedData, RefusedInput, name_some, suggest
from resources.models.meaning import meaning_of
from resources.storage.files import path_of, write_atomically
from schemas.names import CollectionKey, Partition
from schemas.stored.manifests import Header, ItemRecord, Manifest, ManifestKind, check_format


def asks_alike(first: Header, second: Header) -> bool:
    return (first.endpoints, first.dataset_hash) == (second.endpoints, second.dataset_hash) and set_alike(first, second)


def set_alike(first: Header, second: Header) -> bool:
    return first.fingerprint == second.fingerprint or meaning_of(first.settings) == meaning_of(second.settings)


def _identity(header: Header) -> str:
    return digest([header.fingerprint, header.endpoints, header.dataset_hash])[:16]


def in_natural_order(key: CollectionKey) -> list[list[str]]:
    """Round 10 comes after round 9."""
    return [[piece.zfill(12) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)] for name in key]


class Manifests:
    """A writer holds the partition's lock."""

    def __init__(self, root: Path) -> None:
        self._root, self._removed = root, root.with_name("removed")

    def collections(self, partition: Partition | None = None) -> list[CollectionKey]:
        """Of one partition, or of all."""
        folder, pattern = (path_of(self._root, *partition), "*/*") if partition else (self._root, "*/*/*/*/*")
        return sorted(
            (_read_header(path).key for path in folder.glob(f"{pattern}/replies.jsonl")), key=in_natural_order
        )

    def matching(self, partition: Partition, variant: str | None, round: str | None) -> list[CollectionKey]:
        """The partition's collections of that variant and round, where those are given. None at all is refused."""
        keys = self.collections(partition)
        if not keys:
            models = {key.model for key in self.collections() if key.partition.without_model == partition.without_model}
            hint = suggest(partition.model, models)
            raise RefusedInput(f"{partition.without_model} has no run of {partition.model!r}.{hint}")
        matching = [key for key in keys if variant in (None, key.variant) and round in (None, key.round)]
        if not matching:
            known = name_some((f"{key.variant} in round {key.round}" for key in keys), most=10)
            raise RefusedInput(f"{partition} has no run of that variant and round. It has {known}.")
        return matching

    def header(self, key: CollectionKey, kind: ManifestKind = "replies") -> Header | None:
        path = self._path(key, kind)
        return _read_header(path) if path.exists() else None

    def load(self, key: CollectionKey, kind: ManifestKind = "replies") -> Manifest | None:
        path = self._path(key, kind)
        return _read(path) if path.exists() else None

    def superseded(self, key: CollectionKey) -> list[Header]:
        return [_read_header(path) for path in sorted(path_of(self._root, *key).glob("superseded/replies-*.jsonl"))]

    def remove(self, key: CollectionKey) -> None:
        """Its folder is moved aside, and nothing is deleted."""
        aside = path_of(self._removed / uuid.uuid4().hex[:12], *key)
        aside.parent.mkdir(parents=True)
        path_of(self._root, *key).rename(aside)

    def set_aside(self) -> Iterator[Manifest]:
        """Every manifest that was superseded or removed."""
        superseded = self._root.glob("*/*/*/*/*/superseded/*.jsonl")
        removed = (path for kind in ("replies", "judging") for path in self._removed.rglob(f"{kind}*.jsonl"))
        return map(_read, sorted([*superseded, *removed]))

    def resume(self, wanted: Header, kind: ManifestKind) -> Manifest:
        """The manifest with these settings, be it the present one or one that was superseded, or else an empty one."""
        present = self._path(wanted.key, kind)
        for path in (present, self._archive_path(wanted, kind), *sorted(present.parent.glob(f"superseded/{kind}-*"))):
            if path.exists() and asks_alike(_read_header(path), wanted):
                return _read(path)
        return Manifest(header=wanted, records={})

    def save(self, manifest: Manifest, kind: ManifestKind) -> None:
        """A manifest with other settings is kept aside. Saving what is already there changes nothing."""
        body = "".join(f"{record.model_dump_json(exclude_defaults=True)}\n" for record in manifest.records.values())
        update = {"items": len(manifest.records), "records_digest": digest_bytes(body.encode())}
        header, path = manifest.header.model_copy(update=update), self._path(manifest.header.key, kind)
        present = self.header(header.key, kind)
        if present == header:
            return
        if present and not asks_alike(present, header):
            write_atomically(self._archive_path(present, kind), path.read_bytes())
        write_atomically(path, f"{header.model_dump_json()}\n{body}".encode())
        self._archive_path(header, kind).unlink(missing_ok=True)

    def _path(self, key: CollectionKey, kind: ManifestKind) -> Path:
        return path_of(self._root, *key) / f"{kind}.jsonl"

    def _archive_path(self, header: Header, kind: ManifestKind) -> Path:
        return path_of(self._root, *header.key) / "superseded" / f"{kind}-{_identity(header)}.jsonl"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, AttributeError) as error:
        raise DamagedData(
            f"{path}: this record of a run was changed. Restore it, or delete it and repeat the run or import, which "
            "finds its replies in the ledger."
        ) from error


def _read_header(path: Path) -> Header:
    with path.open("rb") as file, _reading(path):
        return Header.model_validate(check_format(json.loads(file.readline()), path))


def _read(path: Path) -> Manifest:
    first, _, body = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
    with _reading(path):
        header = Header.model_validate(check_format(json.loads(first), path))
        if digest_bytes(body) != header.records_digest:
            raise ValueError("the records do not match their digest")
        records = map(ItemRecord.model_validate_json, body.splitlines())
        return Manifest(header=header, records={record.item_id: record for record in records})
