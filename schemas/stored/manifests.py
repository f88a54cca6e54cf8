"""The manifests of splits and of collections."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from flawline.checks import Finding
from flawline.errors import RefusedInput
from flawline.records import Json, Status
from schemas.names import CollectionKey

FORMAT = 1
"""What a record carries, unless it needs a later one."""
LONG_TEXTS_FORMAT = LATEST_FORMAT = 2
"""A split with long inputs is compressed, and a call's messages point into them."""

ManifestKind = Literal["replies", "judging"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def check_format(record: Json, path: Path) -> Json:
    if isinstance(record.get("format"), int) and record["format"] > LATEST_FORMAT:
        raise RefusedInput(f"{path}: a later release of Flawline wrote this (format {record['format']}). Upgrade.")
    return record


class SplitManifest(BaseModel, frozen=True):
    format: int = FORMAT
    benchmark: str
    split: str
    dataset_hash: str
    items: int
    source: str
    seed: int | None
    generator_version: str | None
    frozen_at: str
    key_checks: dict[str, Finding] = {}
    is_builtin: bool = False
    """Tells the built-in `hard` from a user's own of that name. The first release did not write it."""


class StepRef(BaseModel, frozen=True):
    """Where a call, or another recorded step, lies in the ledger. `model` is empty for a step that is not a call."""

    name: str
    model: str
    shard: str
    entry: str
    file: str = ""
    """The shard's file that held the entry, so that a missing one can be named. An entry is found in any."""


class ItemRecord(BaseModel, frozen=True):
    """What came of asking, or judging, one item. Unless it `is_final`, the next run tries again."""

    item_id: str
    status: Status = "not_asked"
    is_final: bool = False
    error: str | None = None
    steps: tuple[StepRef, ...] = ()
    text: str | None = None
    """The reply, where it is not simply the last call's text."""
    detail: Json = {}
    timed_out_after_s: float | None = None
    """The model's time limit, if a step ran into it. Raising the limit asks again."""
    subject: str | None = None
    """For judging, the digest of what was judged."""


class Header(BaseModel, frozen=True):
    """The first line of a manifest. An `ItemRecord` follows for each item asked for.

    `fingerprint` hashes `settings`: all that decides what is asked. `endpoints` are those that the environment set.
    """

    format: int = FORMAT
    key: CollectionKey
    dataset_hash: str
    fingerprint: str
    settings: Json
    endpoints: dict[str, str] = {}
    started_at: str
    judged_tables: str | None = None
    """For judging, the digest of the replies and grades that were gone through."""
    items: int = 0
    records_digest: str = ""


class Manifest(BaseModel):
    header: Header
    records: dict[str, ItemRecord]
