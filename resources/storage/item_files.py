"""The file of a split's items. One with long inputs is compressed as a whole, so forms of one paper take little."""

import hashlib
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import zstandard

from flawline._long_texts import long_inputs
from flawline.digests import canonical_json
from flawline.errors import DamagedData
from flawline.records import Item
from resources.storage.files import write_atomically
from schemas.stored.manifests import FORMAT, LONG_TEXTS_FORMAT

FILE_NAMES = {FORMAT: "items.jsonl", LONG_TEXTS_FORMAT: "items.jsonl.zst"}
_WINDOW_BITS = 27
"""A passage is stored once in any 128 MB, which is the most that `zstd -d` takes unasked."""


def format_for(items: Sequence[Item]) -> int:
    return LONG_TEXTS_FORMAT if any(long_inputs(item.inputs) for item in items) else FORMAT


def dataset_hash(items: Sequence[Item]) -> str:
    content = hashlib.sha256()
    for line in _lines(items):
        content.update(line)
    return content.hexdigest()


def write_items(path: Path, items: Sequence[Item]) -> None:
    pieces = _lines(items)
    write_atomically(path, b"".join(_compressed(pieces) if path.suffix == ".zst" else pieces))


@lru_cache(maxsize=4)
def read_items(path: Path, expected_hash: str, _modified: int) -> list[Item]:
    changed = DamagedData(
        f"{path}: the frozen items have been changed. Restore the file, and freeze edited items under a new name."
    )
    content, items = hashlib.sha256(), []
    try:
        for line in stored_lines(path):
            content.update(line.replace(b"\r\n", b"\n"))  # Git on Windows may have changed the line endings.
            items.append(Item(**json.loads(line)))
    except (ValueError, TypeError, RecursionError, zstandard.ZstdError) as error:
        raise changed from error
    if content.hexdigest() != expected_hash:
        raise changed
    return items


def stored_lines(path: Path) -> Iterator[bytes]:
    with io.BufferedReader(zstandard.open(path)) if path.suffix == ".zst" else path.open("rb") as file:
        yield from file


def _lines(items: Sequence[Item]) -> Iterator[bytes]:
    return (f"{canonical_json(asdict(item))}\n".encode() for item in items)


def _compressed(lines: Iterator[bytes]) -> Iterator[bytes]:
    parameters = zstandard.ZstdCompressionParameters.from_level(3, window_log=_WINDOW_BITS, enable_ldm=True)
    compressor = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    yield from map(compressor.compress, lines)
    yield compressor.flush()
