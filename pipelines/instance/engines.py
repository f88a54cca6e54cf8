"""Dagster's SQLite event log makes an engine for each statement, and so compiles each anew. Here a run reuses them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import dagster as dg
from sqlalchemy import Connection, Engine

Connect = Callable[..., AbstractContextManager[Connection]]


@contextmanager
def engines_reused(instance: dg.DagsterInstance) -> Iterator[None]:
    """Any other storage, such as Postgres, is left as it is."""
    storage: Any = instance.event_log_storage
    if type(storage).__name__ != "SqliteEventLogStorage":
        yield
        return
    one_at_a_time = threading.Lock()
    replaced = {
        "run_connection": _on_kept_engines(storage.run_connection, one_at_a_time),
        "index_connection": _on_kept_engines(storage.index_connection, one_at_a_time),
        "has_table": cache(storage.has_table),
    }
    vars(storage).update(replaced)
    try:
        yield
    finally:
        for name in replaced:
            delattr(storage, name)


def _on_kept_engines(connect: Connect, lock: threading.Lock) -> Connect:
    @cache
    def engine_of(*arguments: Any, **options: Any) -> Engine:
        with connect(*arguments, **options) as connection:  # Dagster's own first connection creates the file.
            return connection.engine

    @contextmanager
    def reconnect(*arguments: Any, **options: Any) -> Iterator[Connection]:
        with lock, engine_of(*arguments, **options).begin() as connection:
            yield connection

    return reconnect
