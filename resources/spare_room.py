"""Disk space that is set aside before a call, so that its reply can be kept even if the disk fills meanwhile."""

import errno
import fcntl
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from resources.liveness import try_lock

_PREFIX = ".spare-"


class SpareRoom:
    """A hidden file of zeros in a shard. It becomes a ledger file when a line is written over them."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / f"{_PREFIX}{uuid.uuid4().hex[:12]}"
        self._descriptor: int | None = None
        self._size = self._used = self._promised = 0

    @contextmanager
    def promising(self, size: int) -> Iterator[None]:
        """Raises `OSError` if the disk has no room for that much more."""
        self._grow(self._used + self._promised + size)
        self._promised += size
        try:
            yield
        finally:
            self._promised -= size

    def keep(self, line: bytes) -> None:
        """Readers take the zeros that follow for a torn last line."""
        if self._descriptor is None:
            return
        self._used += _write_at(self._descriptor, line, self._used)
        os.fsync(self._descriptor)
        if self._path.name.startswith(_PREFIX):
            self._path = self._path.rename(self._path.with_name(f"{self._path.name[1:]}.jsonl"))

    def close(self) -> None:
        if self._descriptor is None:
            return
        if self._used:
            os.ftruncate(self._descriptor, self._used)
        else:
            self._path.unlink(missing_ok=True)
        os.close(self._descriptor)
        self._descriptor = None

    def _grow(self, size: int) -> None:
        try:
            if self._descriptor is None:
                self._sweep()
                self._descriptor = os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666)
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)
            if size > self._size:
                self._size += _write_at(self._descriptor, bytes(size - self._size), self._size)
        except OSError as error:
            # A limit on each file's size is no lack of room: the file is as large as it may be.
            if error.errno != errno.EFBIG:
                raise OSError(error.errno, error.strerror, str(self._folder)) from error
            self._size = size

    def _sweep(self) -> None:
        """Removes the unused room of runs that were killed. An empty file may be about to be locked."""
        for path in self._folder.glob(f"{_PREFIX}*"):
            with suppress(FileNotFoundError), path.open("r+b") as file:
                if file.read(1) == b"\0" and try_lock(file):
                    path.unlink()


def _write_at(descriptor: int, content: bytes, offset: int) -> int:
    written = 0
    while written < len(content):
        written += os.pwrite(descriptor, content[written:], offset + written)
    return written
