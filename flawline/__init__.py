"""Flawline's public Python API: `Project`, the benchmarks, their statistics and the report.

Nothing here knows Dagster or LiteLLM. A benchmark is handed its model as a `flawline.benchmark.Session`.
"""

from typing import TYPE_CHECKING

from flawline.errors import RefusedInput

if TYPE_CHECKING:
    from flawline._python_api.project import Project

__version__ = "0.1.0"
__all__ = ["Project", "RefusedInput", "__version__"]


def __getattr__(name: str) -> object:
    if name != "Project":
        raise AttributeError(f"module 'flawline' has no attribute {name!r}")
    from flawline._python_api.project import Project

    return Project
