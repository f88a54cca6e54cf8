"""Which rows of a list stand behind a number, as the `rows=` of an address says it to report.js.

Rows go by position, a bit each, since a public report withholds their ids. A selection is up to three parts, joined by
dots: the rows to show; then, with a bit for each row that is shown, `c` and those that are counted, and `p` or `g` and
the first row of each pair or larger group. In its place may stand the name of a selection that the list itself holds.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from flawline.benchmark import Benchmark
from flawline.records import NOT_SCORED, Case, Score
from flawline.report._evaluation import Evaluation

FAILED = "failed"


def as_bits(flags: Iterable[bool]) -> str:
    """In hexadecimal, the first flag lowest."""
    digits = "".join("01"[flag] for flag in flags)
    return f"{int(digits[::-1] or '0', 2):x}"


def selection(cases: Sequence[Case], trials: Collection[str], counted: Collection[str] | None = None) -> str | None:
    """`trials` and `counted` are the ids of items or of their groups. None if no case is among them."""
    names = [case.item.id if case.item.id in trials else case.item.group for case in cases]
    shown = [name for name in names if name in trials]
    if not shown:
        return None
    parts = [as_bits(name in trials for name in names)]
    if counted is not None:
        parts.append("c" + as_bits(name in counted for name in shown))
    largest = max(Counter(shown).values())
    if largest > 1:
        firsts: dict[str, int] = {}
        for place, name in enumerate(shown):
            firsts.setdefault(name, place)
        unit = "p" if largest == 2 else "g"
        parts.append(unit + as_bits(firsts[name] == place for place, name in enumerate(shown)))
    return ".".join(parts)


def selection_of_score(cases: Sequence[Case], score: Score) -> str | None:
    """A score that names no trials, such as a mean, is taken to be of the scored items if it has as many."""
    trials = {name: result for name, result in score.trials.items() if result is not None}
    if trials:
        counted = None if score.successes is None else {name for name, result in trials.items() if result}
        return selection(cases, trials, counted)
    scored = {case.item.id for case in cases if case.outcome != NOT_SCORED}
    return selection(cases, scored) if len(scored) == score.n else None


def name_of_metric(metric: str) -> str:
    return f"metric:{metric}"


def named_selections(benchmark: Benchmark, each: Evaluation) -> dict[str, str]:
    """Those that a run's list holds, so that a page can link to them without reading the run's replies."""
    cases = list(each.cases)
    failed = {c.item.id for c in cases if c.outcome != NOT_SCORED and not benchmark.is_correct(c.outcome)}
    found = {FAILED: selection(cases, failed)}
    for metric in benchmark.metrics:
        if metric.is_summarised and metric.name in each.scores:
            found[name_of_metric(metric.name)] = selection_of_score(cases, each.scores[metric.name])
    return {name: rows for name, rows in found.items() if rows}
