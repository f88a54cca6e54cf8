"""The benchmarks that this installation has."""

from functools import cache

from flawline.benchmark import Benchmark
from flawline.errors import RefusedInput, suggest


@cache
def benchmarks() -> dict[str, Benchmark]:
    from flawline.twins import Twins

    return {benchmark.name: benchmark for benchmark in (Twins(),)}


def find_benchmark(name: str) -> Benchmark:
    if name not in benchmarks():
        raise RefusedInput(f"There is no benchmark {name!r}.{suggest(name, benchmarks())}")
    return benchmarks()[name]
