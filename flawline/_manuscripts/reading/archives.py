"""Unpacks what Overleaf and arXiv hand out: a zip, a tar, or one gzipped file."""

import gzip
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from flawline.errors import RefusedInput
from flawline.reading.text import read_bytes

MAX_MEMBERS = 20_000
MAX_UNPACKED_BYTES = 2**30
_CHUNK_BYTES = 2**20
_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_TAR_MAGIC = slice(257, 262)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, ValueError)


class _Member(NamedTuple):
    """A file has `content`, a link has a `target` from the archive's top, and a folder has neither."""

    name: str
    content: IO[bytes] | gzip.GzipFile | None = None
    target: str | None = None


def is_archive(path: Path) -> bool:
    """arXiv's downloads may have no suffix, or a number for one."""
    start = read_bytes(path)[: _TAR_MAGIC.stop]
    return path.suffix.lower() in _SUFFIXES or start.startswith((_ZIP, _GZIP)) or start[_TAR_MAGIC] == b"ustar"


def unpack(path: Path, folder: Path) -> None:
    try:
        _write_members(path, folder)
    except _DAMAGE as error:
        raise RefusedInput(f"{path}: the archive is damaged ({error}). Download or make it again.") from error
    except NotImplementedError as error:
        raise RefusedInput(f"{path}: the archive cannot be read ({error}). Unpack it, and give the folder.") from error
    except OSError as error:
        raise RefusedInput(f"{path}: the archive cannot be unpacked ({error.strerror or error}).") from error


def _write_members(path: Path, folder: Path) -> None:
    """Links are made last, so that nothing is written through one."""
    links, size = {}, 0
    for count, member in enumerate(_members(path), 1):
        if count > MAX_MEMBERS:
            raise RefusedInput(f"{path}: the archive is over the limit of {MAX_MEMBERS:,} files.")
        place = _inside(folder, member.name, f"{path}: the path {member.name!r}")
        if member.target is not None:
            links[place] = _inside(folder, member.target, f"{path}: the link {member.name!r}")
        elif member.content is not None:
            place.parent.mkdir(parents=True, exist_ok=True)
            with place.open("wb") as file:
                while chunk := member.content.read(_CHUNK_BYTES):
                    size += file.write(chunk)
                    if size > MAX_UNPACKED_BYTES:
                        raise RefusedInput(f"{path}: the archive unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB.")
    for place, target in links.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(target)


def _inside(folder: Path, name: str, subject: str) -> Path:
    """Some archivers on Windows write backslashes."""
    relative = posixpath.normpath(name.replace("\\", "/"))
    if relative.startswith("/") or relative[1:3] == ":/" or relative.split("/")[0] == "..":
        raise RefusedInput(f"{subject} leads outside the archive. Nothing was checked.")
    return folder / relative


def _members(path: Path) -> Iterator[_Member]:
    with path.open("rb") as file:
        start = file.read(len(_ZIP))
    if start == _ZIP or path.suffix.lower() == ".zip":
        return _zip_members(path)
    if start.startswith(_GZIP):
        with gzip.open(path) as unzipped:
            head = unzipped.read(_TAR_MAGIC.stop)
        if head[_TAR_MAGIC] != b"ustar":
            return _sole_member(path, ".pdf" if head.startswith(b"%PDF-") else ".tex")
    return _tar_members(path)


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if entry.flag_bits & 1:
                raise RefusedInput(f"{path}: the archive has a password. Unpack it, and give the folder.")
            with archive.open(entry) as content:
                if stat.S_ISLNK(entry.external_attr >> 16):
                    yield _Member(entry.filename, target=_beside(entry.filename, content.read(_CHUNK_BYTES).decode()))
                else:
                    yield _Member(entry.filename, None if entry.filename.endswith(("/", "\\")) else content)


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.issym() or entry.islnk():
                target = _beside(entry.name, entry.linkname) if entry.issym() else entry.linkname
                yield _Member(entry.name, target=target)
            else:
                yield _Member(entry.name, archive.extractfile(entry) if entry.isfile() else None)
        # tarfile takes a bad header for the end, and stops before gzip's checksum.
        archive.fileobj.seek(archive.offset)
        padding = archive.fileobj.read(_CHUNK_BYTES)
        if not padding or any(padding):
            raise tarfile.ReadError("it does not end where a file does")


def _sole_member(path: Path, suffix: str) -> Iterator[_Member]:
    with gzip.open(path) as content:
        yield _Member(path.name.removesuffix(".gz").removesuffix(suffix) + suffix, content)


def _beside(name: str, target: str) -> str:
    return posixpath.join(posixpath.dirname(name), target)
