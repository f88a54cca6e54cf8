"""Flawline's public Python API: the benchmarks, their statistics and the report.

Nothing here knows Dagster or LiteLLM. A benchmark is handed its model as a `flawline.benchmark.Session`.
"""

__version__ = "0.1.0"
