"""Dagster's SQLite event log, with its connections kept open.

Dagster builds a new engine for each statement, and so compiles every statement afresh. That is half the time of a
small run. The files are the same, so the UI reads them with the stock class. Dagster's version is pinned.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
import yaml
from dagster._core.storage.event_log import SqliteEventLogStorage

_INDEX = "index"
_BUSY_TIMEOUT_S = 60


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._engines: dict[str, sqlalchemy.Engine] = {}
        super().__init__(*arguments, **options)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "PooledEventLog":
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._pooled(str(run_id))

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._pooled(_INDEX)

    @contextmanager
    def _pooled(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # Creates the database.
                self._close(keep=_INDEX if shard != _INDEX else None)
            url = self.conn_string_for_shard(shard)
            self._engines[shard] = sqlalchemy.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S})
        with self._engines[shard].begin() as connection:
            yield connection

    def _close(self, keep: str | None = None) -> None:
        for shard in self._engines.keys() - {keep}:
            self._engines.pop(shard).dispose()

    def dispose(self) -> None:
        self._close()
        super().dispose()


def open_instance(home: Path) -> dg.DagsterInstance:
    """An instance whose storage the user has configured is opened as it is."""
    settings = home / "dagster.yaml"
    configured = (yaml.safe_load(settings.read_text(encoding="utf-8")) if settings.exists() else None) or {}
    if configured.keys() & {"storage", "event_log_storage", "run_storage", "schedule_storage"}:
        return dg.DagsterInstance.from_config(str(home))
    storage = {"module": __name__, "class": "PooledEventLog", "config": {"base_dir": str(home / "history" / "runs")}}
    return dg.DagsterInstance.local_temp(str(home), overrides={"event_log_storage": storage})
