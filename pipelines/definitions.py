"""Flawline as a Dagster code location, for the project in the working directory or `$FLAWLINE_PROJECT`."""

from pipelines.wiring import definitions_of
from resources.project import Project

defs = definitions_of(Project.from_environment())
