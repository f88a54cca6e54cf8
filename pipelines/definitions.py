"""Flawline as a Dagster code location, for the project in the working directory or `$FLAWLINE_PROJECT`."""

import dagster as dg

from pipelines.wiring import definitions_of
from resources.project import Project

# Every event is in the UI. Dagster's default would repeat them all in the terminal that started it.
_console = dg.Definitions(loggers={"console": dg.colored_console_logger.configured({"log_level": "WARNING"})})

defs = dg.Definitions.merge(definitions_of(Project.from_environment()), _console)
