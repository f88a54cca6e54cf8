"""The table and the warnings that end a run."""

from itertools import zip_longest

from assets.evaluation.collection import score_of
from flawline.registry import find_benchmark
from flawline.report.wording import dollars, percent, score_counts, score_interval, score_value
from pipelines.cli.terminal import print_table, say
from pipelines.operations.run import Evaluated
from pipelines.operations.summary import Summary
from resources.project import Project
from schemas.names import BASELINE_PREFIX

_COLUMNS = ("Model", "Metric", "Score", "95% interval", "Count", "Coverage")


def print_evaluated(project: Project, evaluated: Evaluated) -> int:
    """Returns the exit status."""
    for summary in evaluated.summaries:
        for problem in summary.problems:
            say(problem)
    for split in dict.fromkeys(summary.key.partition.without_model for summary in evaluated.summaries):
        own = [summary for summary in evaluated.summaries if summary.key.partition.without_model == split]
        rows = [row for summary in own for row in _rows(summary)]
        print_table(_COLUMNS, rows, f"{find_benchmark(split.benchmark).title}: {split.split}")
    if evaluated.summaries or evaluated.is_complete:
        print(f"Report: {project.report}")
    return 0 if evaluated.is_complete else 1


def _rows(summary: Summary) -> list[list[str]]:
    """Three captions run down the first column, beside the scores."""
    key, benchmark = summary.key, find_benchmark(summary.key.benchmark)
    is_baseline = key.model.startswith(BASELINE_PREFIX)
    nature = "not a model" if is_baseline else f"cost {dollars(summary.cost_usd)}"
    captions = [key.model, f"  {nature}", f"  {key.variant}, round {key.round}"]
    scores = []
    for place, row in enumerate(summary.scores):
        metric, score = benchmark.metric(row["metric"]), score_of(row)
        # A baseline is the floor of the headline, and the report has the rest.
        is_shown = (place == 0 or metric.shows_floor) if is_baseline else metric.is_summarised
        if is_shown:
            value = score_value(score, metric) + ("" if row["is_current"] else " (stale)")
            coverage = "" if score.coverage is None else percent(score.coverage)
            scores.append([metric.title, value, score_interval(score, metric), score_counts(score), coverage])
    no_score = [""] * (len(_COLUMNS) - 1)
    return [[caption or "", *(cells or no_score)] for caption, cells in zip_longest(captions, scores)]
