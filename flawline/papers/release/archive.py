"""A release's files by name, wherever they are. Nothing is unpacked, and a file is read only when it is asked for."""

import os
import zipfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from flawline.errors import RefusedInput
from flawline.papers.release._member import MAX_MEMBER_BYTES, Member, Opener

__all__ = ["MAX_MEMBER_BYTES", "Archive", "Member", "Opener", "open_archive"]


class Archive(ExitStack):
    """`location` opens the same files again. The members of a zip are listed as if it were unpacked where it lies."""

    def __init__(self, location: str) -> None:
        super().__init__()
        self.location = location
        self.members: dict[str, Member] = {}

    def add(self, name: str, member: Member) -> None:
        path = PurePosixPath(name)
        if _is_hidden(path):
            return
        if path.suffix.lower() != ".zip":
            self.members[name] = member
        elif "altered_papers" not in path.parts:
            self._add_zip(path, member)

    def _add_zip(self, path: PurePosixPath, member: Member) -> None:
        try:
            archive = self.enter_context(zipfile.ZipFile(self.enter_context(member.open())))
        except (OSError, zipfile.BadZipFile) as error:
            raise RefusedInput(f"{member.place}: this zip cannot be read ({error}). Is it whole?") from error
        entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist() if not entry.is_dir()}
        # A zip of a subset's contents, without its folder, stands for that folder.
        is_bare = any(name.startswith(("inserted_error/", "evaluation_errors/")) for name in entries)
        for name, entry in entries.items():
            inner = (path.with_suffix("") if is_bare else path.parent) / name
            if not _is_hidden(inner):
                found = Member(f"{member.place}, {name}", entry.file_size, partial(archive.open, entry))
                self.members.setdefault(inner.as_posix(), found)


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def open_archive(location: str, subset: str | None = None) -> Archive:
    """`subset` is a folder's name. A zip that bears it is the only one opened."""
    from flawline.papers.release.hub import hub_name, list_hub

    if name := hub_name(location):
        location, files = list_hub(name)
    else:
        location, files = str(Path(location).resolve()), _list_local(Path(location).resolve())
    named = [name for name in files if name.lower().endswith(f"{subset}.zip".lower())]
    archive = Archive(location)
    try:
        for name, member in sorted(files.items()):
            if not named or name in named or not name.lower().endswith(".zip"):
                archive.add(name, member)
    except RefusedInput:
        archive.close()
        raise
    return archive


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _list_local(path: Path) -> dict[str, Member]:
    if not path.exists():
        raise RefusedInput(f"{path}: there is no such file or folder. For a data set on the hub, write hf:OWNER/NAME.")
    walked = (Path(folder, name) for folder, _, names in os.walk(path, followlinks=True) for name in names)
    return {
        file.relative_to(path.parent).as_posix(): Member(str(file), file.stat().st_size, partial(_open, file))
        for file in (walked if path.is_dir() else [path])
        if file.is_file()
    }
