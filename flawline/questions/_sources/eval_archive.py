"""Inspect AI's `.eval` file: a zip of JSON files, compressed by a method that `zipfile` lacks before Python 3.14."""

import copy
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import zstandard

from flawline.errors import RefusedInput
from flawline.questions._sources.runs import load_json
from flawline.reading.text import MAX_FILE_BYTES
from flawline.records import Json

_ZSTANDARD = 93
_HEADERS = ("header.json", "_journal/start.json")
"""A run that was killed has only the second."""


def read_archive(path: Path) -> Iterator[Json]:
    """The header, and then one sample at a time, since their transcripts may not all fit in memory."""
    try:
        with zipfile.ZipFile(path) as archive:
            # Of members with one name, the last counts.
            members = {member.filename: member for member in archive.infolist()}
            header = next((name for name in _HEADERS if name in members), None)
            if header is None:
                raise RefusedInput(f"{path}: this is not a log of Inspect AI, for it has no header.json.")
            for name in (header, *(name for name in members if name.startswith("samples/") and name.endswith(".json"))):
                yield load_json(_content(archive, members[name], path), f"{path}, {name}")
    except (zipfile.BadZipFile, zstandard.ZstdError, zlib.error, EOFError, NotImplementedError) as error:
        raise RefusedInput(f"{path}: this log is damaged, or still being written ({error}).") from error


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise RefusedInput(f"{path}, {member.filename}: it is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    # Described as stored, and with no checksum, the member is handed over as it lies.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    with (
        archive.open(packed) as raw,
        zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True) as reader,
    ):
        content = reader.read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} fails its checksum")
    return content
