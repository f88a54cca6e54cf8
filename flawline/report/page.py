"""Renders the report as one self-contained HTML file."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

import jinja2

from flawline import __version__
from flawline.benchmark import Metric
from flawline.records import Score
from flawline.report import wording
from flawline.report.charts import interval_chart, outcome_chart
from flawline.report.content import Contrast, Evaluation, SplitReport


def render_report(splits: Sequence[SplitReport], built_at: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("flawline.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (ranked, metrics_of, floor_of, label_counts, command_of, changed_words, interval_chart, outcome_chart)
    environment.globals |= {helper.__name__: helper for helper in helpers} | {"wording": wording}
    environment.filters["pretty"] = lambda value: json.dumps(value, indent=2, ensure_ascii=False)
    evaluated = [split for split in splits if split.evaluations]
    return environment.get_template("report.html").render(splits=evaluated, built_at=built_at, version=__version__)


def metrics_of(split: SplitReport) -> list[Metric]:
    return [
        m
        for m in split.benchmark.metrics
        if m.is_summarised and any(m.name in each.scores for each in split.evaluations)
    ]


def ranked(split: SplitReport) -> list[Evaluation]:
    """Models by their headline score, then stale ones, then baselines."""
    headline = metrics_of(split)[0].name

    def place(each: Evaluation) -> tuple[bool, bool, float]:
        score = each.scores.get(headline)
        return each.is_baseline, headline in each.stale, 1 if not score or score.value is None else -score.value

    return sorted(split.evaluations, key=place)


def floor_of(split: SplitReport, metric: Metric) -> Score | None:
    """The best that a baseline gets without doing the work."""
    scores = [each.scores[metric.name] for each in split.evaluations if each.is_baseline and metric.name in each.scores]
    best = max if metric.is_higher_better else min
    return best(
        (score for score in scores if score.value is not None), key=lambda score: score.value or 0, default=None
    )


def label_counts(evaluation: Evaluation) -> list[tuple[str, int]]:
    return Counter(name for case in evaluation.cases for name in {label.label for label in case.labels}).most_common()


def command_of(benchmark: str, each: Evaluation) -> str:
    options = {"--split": each.split, "--model": each.model, "--variant": each.variant, "--round": each.round}
    options |= {"--limit": str(len(each.cases))} if each.is_partial else {}
    return shlex.join(["flawline", "run", benchmark, *(word for option in options.items() for word in option)])


def changed_words(contrast: Contrast) -> list[list[tuple[str, bool]]]:
    """Each text in pieces, with whether the other lacks the piece."""
    if not contrast.marks_changes:
        return [[(text, False)] for text in contrast.texts]
    first, second = (re.split(r"(\s+)", text) for text in contrast.texts)
    changes = SequenceMatcher(a=first, b=second, autojunk=False).get_opcodes()
    return [
        [("".join(first[start:end]), kind != "equal") for kind, start, end, _, _ in changes],
        [("".join(second[start:end]), kind != "equal") for kind, _, _, start, end in changes],
    ]
