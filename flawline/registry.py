"""The benchmarks that this installation has: Flawline's own, and those that other packages add."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, name_some, suggest

ENTRY_POINT_GROUP = "flawline.benchmarks"
_NEEDED = ("name", "variants", "baselines", "outcomes", "metrics")
_STAGES = ("items", "replies", "grades", "judgements", "results", "labels", "scores")
_LATECOMERS = ("questions",)
"""Added after the first release, when a user's own benchmark may already have had the name. Theirs keeps it."""


@cache
def benchmarks() -> dict[str, Benchmark]:
    """Each of our packages with a `benchmark.py` has a `BENCHMARK` in it. An entry point names a `Benchmark` class."""
    packages = sorted((path.parent.name for path in Path(__file__).parent.glob("*/benchmark.py")), reverse=True)
    own = [import_module(f"flawline.{package}.benchmark").BENCHMARK for package in packages]
    found = {benchmark.name: benchmark for benchmark in own if benchmark.name not in _LATECOMERS}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            added = entry.load()()
        except Exception as error:
            raise RefusedInput(f"The benchmark {entry.name} ({entry.value}) cannot be loaded: {error!r}") from error
        _check_members(added, entry.value)
        # The name becomes part of Dagster's names for jobs and assets.
        if added.name in found or not (added.name.isascii() and added.name.isidentifier()):
            raise RefusedInput(f"{entry.value}: the name {added.name!r} is taken, or is not letters, digits and _.")
        found[added.name] = added
    return found | {benchmark.name: benchmark for benchmark in own if benchmark.name not in found}


def _check_members(added: Benchmark, source: str) -> None:
    if missing := [name for name in _NEEDED if not hasattr(added, name)]:
        raise RefusedInput(f"{source}: a benchmark needs {name_some(missing)}. See docs/extending.md.")
    for rule in added.rules:
        if rule.stage not in _STAGES:
            hint = suggest(rule.stage, _STAGES)
            raise RefusedInput(f"{source}: the rule {rule.name} would never run, as {rule.stage!r} is no stage.{hint}")


def find_benchmark(name: str) -> Benchmark:
    if name not in benchmarks():
        raise RefusedInput(f"There is no benchmark {name!r}.{suggest(name, benchmarks())}")
    return benchmarks()[name]
