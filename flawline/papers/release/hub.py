"""A data set on the Hugging Face hub, read by byte ranges: the release is 30 GB, and its text a small part of that."""

import io
import os
import re
from functools import partial
from pathlib import Path
from typing import IO, Any

from flawline.errors import RefusedInput
from flawline.papers.release._member import Member

_NAME = re.compile(r"(?:hf:/*|https:/+huggingface\.co/)(?:datasets/)?([\w.-]+/[\w.-]+(?:@[\w.-]+)?)/?")
_RELEASE = "xasayi/FLAWS"
_BLOCK_BYTES = 2**15
_TIMEOUT_S = 120


def hub_name(location: str) -> str | None:
    """OWNER/NAME, perhaps with @REVISION. Only FLAWS needs no `hf:`, so that a mistyped path is never sent out."""
    if location.endswith(_RELEASE) and not Path(location).exists():
        return _RELEASE
    found = _NAME.fullmatch(location)
    return found[1] if found else None


def list_hub(name: str) -> tuple[str, dict[str, Member]]:
    """The location, pinned to a commit, and the files."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import HfApi, hf_hub_url

    repository, _, revision = name.partition("@")
    api = HfApi(endpoint=os.environ.get("HF_ENDPOINT"))
    try:
        info = api.dataset_info(repository, revision=revision or None, files_metadata=True, timeout=_TIMEOUT_S)
    except Exception as error:
        raise RefusedInput(f"hf:{name}: the data set cannot be listed ({_cause(error)}).") from error
    files = {}
    for file in info.siblings or ():
        url = hf_hub_url(repository, file.rfilename, repo_type="dataset", revision=info.sha, endpoint=api.endpoint)
        member = Member(f"hf:{repository}/{file.rfilename}", file.size or 0, partial(_open, url, file.size or 0))
        files[f"{repository}/{file.rfilename}"] = member
    return f"hf:{repository}@{info.sha}", files


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _open(url: str, size: int) -> IO[bytes]:
    return io.BufferedReader(_Ranges(url, size), _BLOCK_BYTES)


class _Ranges(io.RawIOBase):
    """A remote file. Unlike `HfFileSystem`, it refuses a server that answers a range with the whole file."""

    def __init__(self, url: str, size: int) -> None:
        self._url, self._size, self._position = url, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = max((0, self._position, self._size)[whence] + offset, 0)
        return self._position

    def readall(self) -> bytes:
        return self._fetch(self._size)

    def readinto(self, buffer: Any) -> int:
        content = self._fetch(len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def _fetch(self, count: int) -> bytes:
        from huggingface_hub.utils import build_hf_headers, http_stream_backoff

        start, end = self._position, min(self._position + count, self._size)
        if start >= end:
            return b""
        headers = build_hf_headers() | {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        try:
            with http_stream_backoff("GET", self._url, headers=headers, timeout=_TIMEOUT_S) as response:
                status = response.status_code
                content: bytes = response.read() if status == 206 or (status, end - start) == (200, self._size) else b""
        except Exception as error:
            raise RefusedInput(f"{self._url}: the download failed ({_cause(error)}).") from error
        if len(content) != end - start:
            raise RefusedInput(f"{self._url}: the server did not send the bytes that were asked for (HTTP {status}).")
        self._position = end
        return content
