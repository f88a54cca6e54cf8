"""Keeps an instance's SQLite files open while a run writes to them.

Dagster connects anew for each event. When a file's last connection closes, SQLite folds its log back in and syncs it
to the disk, which is a quarter of a run's time. An idle connection holds no lock that keeps anyone waiting.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from sqlalchemy import Connection, Engine, event


@contextmanager
def databases_kept_open() -> Iterator[None]:
    kept: set[str] = set()
    with ExitStack() as stack:

        def keep(connection: Connection) -> None:
            path = connection.engine.url.database
            if connection.dialect.name != "sqlite" or not path:
                return
            if path in kept:
                # With a log, this risks the last events in a power cut, and never the file. Replies are not kept here.
                connection.connection.cursor().execute("PRAGMA synchronous = NORMAL")
                return
            # Dagster's own connection tells of any fault.
            with suppress(sqlite3.Error):
                idle = stack.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
                # A new file has no log yet, and is tried again at its next connection.
                if idle.execute("PRAGMA journal_mode").fetchall() == [("wal",)]:
                    idle.execute("SELECT count(*) FROM sqlite_master").fetchall()
                    kept.add(path)
                else:
                    idle.close()

        event.listen(Engine, "engine_connect", keep)
        stack.callback(event.remove, Engine, "engine_connect", keep)
        yield
