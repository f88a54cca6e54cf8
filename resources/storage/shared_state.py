"""A small JSON object that simultaneous runs read and change in turn."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flawline.records import Json


@contextmanager
def shared_state(path: Path) -> Iterator[Json]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        before = file.read()
        state: Json = json.loads(before) if before.strip() else {}
        yield state
        # One write, padded over the old content, so that a kill cannot leave half of each.
        after = json.dumps(state).encode().ljust(len(before))
        if after != before:
            os.pwrite(file.fileno(), after, 0)
