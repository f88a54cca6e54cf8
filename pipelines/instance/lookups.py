"""Dagster asks its database the same two things for every check, which takes a quarter of a run's time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import dagster as dg


class RememberedLookups(logging.Handler):
    """The answers of an instance, kept for one run. As a handler of the run's log, it sees when they are outdated."""

    def __init__(self) -> None:
        super().__init__()
        self._materializations: dict[str, Any] = {}

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "dagster_event", None)
        if event and event.event_type == dg.DagsterEventType.ASSET_MATERIALIZATION:
            self._materializations.clear()

    @contextmanager
    def of(self, instance: dg.DagsterInstance) -> Iterator[None]:
        fetch = instance.fetch_materializations

        def fetch_once(*arguments: Any, **options: Any) -> Any:
            question = repr((arguments, options))
            if question not in self._materializations:
                self._materializations[question] = fetch(*arguments, **options)
            return self._materializations[question]

        remembering = {
            "fetch_materializations": fetch_once,
            "has_dynamic_partition": cache(instance.has_dynamic_partition),
        }
        vars(instance).update(remembering)
        try:
            yield
        finally:
            self._materializations.clear()
            for name in remembering:
                delattr(instance, name)
