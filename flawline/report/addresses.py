"""Where each page lies, relative to the site's folder. No name from a user or a model reaches a path as it is."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlencode

from flawline.digests import digest
from flawline.records import Score
from flawline.report._cells import TaskCount
from flawline.report._selections import FAILED, as_bits, name_of_metric, selection, selection_of_score
from flawline.report.content import AuditReport, Evaluation, Linked, SplitReport

INDEX = "index.html"
TEXTS = "texts"
FOLDERS = ("benchmarks", "trends", "models", "runs", "items", "audits", TEXTS)


def readable(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:80].strip("-") or "page"


@lru_cache(maxsize=4096)
def slug(*names: str) -> str:
    return f"{readable(' '.join(names))}-{digest(names)[:10]}"


def benchmark_page(split: SplitReport) -> str:
    return f"benchmarks/{slug(split.benchmark.name, split.split)}.html"


def trend_page(split: SplitReport) -> str:
    return f"trends/{slug(split.benchmark.name, split.split)}.html"


def item_page(split: SplitReport, item_id: str | None = None, run: Evaluation | None = None) -> str:
    """One page serves all of a split's items. With `run`, that run's reply is opened."""
    chosen = {} if item_id is None else {"item": item_id}
    opened = {} if run is None else {"run": run_name(split, run)}
    return f"items/{slug(split.benchmark.name, split.split)}.html{fragment(**chosen, **opened)}"


def run_rows(split: SplitReport, each: Evaluation, rows: Iterable[int]) -> str:
    """A run's list, cut down to the rows at these places."""
    return run_page(split, each, rows=f"{sum(1 << row for row in set(rows)):x}")


def model_page(model: str) -> str:
    return f"models/{slug(model)}.html"


def audit_page(suite: str) -> str:
    return f"audits/{slug(suite)}.html"


def run_name(split: SplitReport, each: Evaluation) -> str:
    return slug(split.benchmark.name, each.split, each.model, each.variant, each.round)


def run_page(split: SplitReport, each: Evaluation, **filters: str) -> str:
    return f"runs/{run_name(split, each)}.html{fragment(**filters)}"


def behind(split: SplitReport, cell: object) -> str | None:
    """The list of a cell's items, or None if it has none."""
    if not isinstance(cell, Linked):
        return None
    rows = selection(cell.evaluation.cases, cell.trials, cell.counted)
    return run_page(split, cell.evaluation, rows=rows) if rows else None


def _link_of_cell(subject: SplitReport | AuditReport | None, cell: object) -> str | None:
    """As the page of a split, or of an audit, writes it."""
    if isinstance(subject, SplitReport) and (address := behind(subject, cell)):
        return f"../{address}"
    if isinstance(subject, AuditReport) and isinstance(cell, TaskCount) and cell.task_ids:
        return fragment(rows=as_bits(task.task_id in cell.task_ids for task in subject.tasks))
    return None


def _behind_score(split: SplitReport, each: Evaluation, score: Score) -> str:
    """`score` is one of the run's own, or one that was worked out again on other items or keys."""
    if score is not each.scores.get(score.metric):
        return run_page(split, each, rows=selection_of_score(each.cases, score) or "")
    if score.successes is None:
        return run_page(split, each, rows=name_of_metric(score.metric))
    return run_page(split, each, metric=score.metric)


def _behind_tally(split: SplitReport, each: Evaluation, field: str, value: str) -> str:
    """A label is tallied over the failed replies alone, though others may have it too."""
    among = {"rows": FAILED} if field == "label" else {}
    return run_page(split, each, **{field: value}, **among)


def fragment(**filters: str) -> str:
    """Sets the filters of the page's list."""
    return f"#{urlencode(filters)}" if filters else ""
