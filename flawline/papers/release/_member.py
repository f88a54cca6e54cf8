"""A file of a release, wherever it lies."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from flawline.errors import RefusedInput
from flawline.reading.text import decode_text

MAX_MEMBER_BYTES = 256 * 2**20

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Member:
    place: str
    size: int
    open: Opener

    def read(self) -> bytes:
        if self.size > MAX_MEMBER_BYTES:
            raise RefusedInput(f"{self.place}: the file is over the limit of {MAX_MEMBER_BYTES // 2**20} MB.")
        try:
            with self.open() as file:
                return file.read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise RefusedInput(f"{self.place}: cannot be read ({error}).") from error

    def text(self) -> str:
        return decode_text(self.read(), Path(self.place))
