"""All that starts runs by itself."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from pipelines.sensors import upkeep_sensor
from resources.project import Project


def automation(project: Project, jobs: Sequence[Any]) -> dg.Definitions:
    return dg.Definitions(sensors=[upkeep_sensor(jobs)])
