"""A project: a folder with an optional `flawline.toml`, and its stored data."""

import fcntl
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from flawline.benchmark import Benchmark, Panel, Variant
from flawline.errors import RefusedInput, suggest
from resources.environment import load_environment
from resources.moved_project import follow_move
from resources.storage.batches import Batches
from resources.storage.files import path_of
from resources.storage.manifests import Manifests
from resources.storage.splits import Splits
from resources.storage.tables import TableStore
from schemas.settings.config import Config
from schemas.settings.config_file import CONFIG_NAME, read_config
from schemas.settings.variants import variants_of

DATA_FOLDER = "flawline-data"


class Project:
    """Settings are read once, on first use. Make a new `Project` to see later edits."""

    def __init__(self, folder: Path, data: Path | None = None) -> None:
        self.folder = folder.resolve()
        self.data = (self.folder / (data or DATA_FOLDER)).resolve()
        self.splits = Splits(self.data / "splits")
        self.manifests = Manifests(self.data / "collections")
        self.tables = TableStore(self.data / "tables")
        self.batches = Batches(self.data / "batches")
        self.ledger_folder = self.data / "ledger"
        self.warehouse = self.data / "flawline.duckdb"
        self.report = self.data / "report" / "index.html"
        self._variants: dict[str, dict[str, Variant]] = {}

    @classmethod
    def from_environment(cls, may_change: bool = True) -> "Project":
        """The working directory, or `$FLAWLINE_PROJECT`. Its `.env` fills in what the environment lacks."""
        folder = Path(os.environ.get("FLAWLINE_PROJECT") or Path.cwd())
        if may_change:
            follow_move(folder.resolve(), DATA_FOLDER)
        load_environment(folder)
        home = os.environ.get("FLAWLINE_HOME")
        return cls(folder, Path(home).expanduser() if home else None)

    @cached_property
    def config(self) -> Config:
        return read_config(self.folder / CONFIG_NAME)

    def variants(self, benchmark: Benchmark) -> dict[str, Variant]:
        if benchmark.name not in self._variants:
            self._variants[benchmark.name] = variants_of(benchmark, self.config, self.folder)
        return self._variants[benchmark.name]

    def variant(self, benchmark: Benchmark, name: str) -> Variant:
        if name not in (known := self.variants(benchmark)):
            raise RefusedInput(f"{benchmark.name} has no variant {name!r}.{suggest(name, known)}")
        return known[name]

    def panel(self, benchmark: Benchmark) -> Panel:
        return {name: judges for name in benchmark.judge_settings if (judges := self.config.judges.get(name))}

    def is_locked(self, *names: str) -> bool:
        try:
            with self.undisturbed(*names, waits=False):
                return False
        except BlockingIOError:
            return True

    @contextmanager
    def undisturbed(self, *names: str, waits: bool = True) -> Iterator[None]:
        """Keeps the lock's next holder waiting, and writes nothing. Unless it waits, it raises `BlockingIOError`."""
        path = self._lock_path(names)
        if not path.exists():  # Nobody has ever held it, as in a bundle that was exported.
            yield
            return
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH if waits else fcntl.LOCK_SH | fcntl.LOCK_NB)
            yield

    def _lock_path(self, names: Sequence[str]) -> Path:
        return path_of(self.data / "locks", *names) / ".lock"

    @contextmanager
    def lock(self, *names: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Exclusive across processes, and released by the system if this one dies."""
        from filelock import FileLock, Timeout

        path = self._lock_path(names)
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
