"""The results in other forms: rows for CSV, and Markdown for a pull request."""

import re
from collections.abc import Sequence

from flawline.report.board import Board
from flawline.report.content import Evaluation
from flawline.report.findings import Sentence
from flawline.report.wording import dollars, percent, score_counts, score_interval, score_value

SCORE_COLUMNS = (
    *("benchmark", "split", "model", "variant", "round", "metric", "successes", "n", "value", "low", "high"),
    *("coverage", "note", "judge", "is_current", "is_partial", "is_baseline", "dataset_hash"),
)


def score_rows(board: Board, runs: Sequence[Evaluation]) -> list[list[object]]:
    split = board.split
    judged = {metric.name for metric in board.benchmark.metrics if metric.is_judged}
    return [
        [
            *(split.benchmark.name, split.split, each.model, each.variant, each.round, name),
            *(score.successes, score.n, score.value, score.low, score.high, score.coverage, score.note),
            each.judge if name in judged else None,
            *(name not in each.stale, each.is_partial, each.is_baseline, split.dataset_hash),
        ]
        for each in runs
        for name, score in each.scores.items()
    ]


def _plain(text: str) -> str:
    """Markdown makes no link, mention, formula, tag or table cell of it."""
    escaped = re.sub(r"[\\`*_\[\]|~$#]", lambda match: f"\\{match[0]}", " ".join(text.split()))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace("@", "@&#8203;").replace("://", ":&#8203;//")


def markdown_of(board: Board, findings: Sequence[Sentence]) -> str:
    """The table has each model's best variant and the floor. The other rows are folded."""
    floor = board.floors[board.headline.name]
    shown = [each for each in board.rows if board.is_leading(each) or each is floor]
    rest = [each for each in board.rows if not board.is_leading(each) and each is not floor]
    folded = ["\n<details><summary>Further variants and baselines</summary>", _table(board, rest), "\n</details>"]
    return "\n".join(
        [
            f"### {_plain(board.title)}\n",
            *(_bullet(sentence.topic, sentence.text) for sentence in findings),
            _table(board, shown),
            *(folded if rest else []),
            f"\nDataset hash `{board.split.dataset_hash}`. To reproduce:\n",
            *(f"    {command}" for command in board.commands()),
            "",
        ]
    )


def _bullet(topic: str, text: str) -> str:
    return f"- **{_plain(topic)}.** {_plain(text)}"


def _table(board: Board, runs: Sequence[Evaluation]) -> str:
    metric = board.headline
    table = [["Model", "Variant", "Round", metric.title, "95% interval", "Count", "Coverage", "Cost"]]
    for each in runs:
        score = each.scores.get(metric.name)
        marks = {"not a model": each.is_baseline, "partial": each.is_partial, "stale": metric.name in each.stale}
        marks |= {"low coverage": board.has_low_coverage(each), "dropped": bool(board.drop_behind(each))}
        name = each.model + "".join(f" ({mark})" for mark, is_so in marks.items() if is_so)
        figures = (
            [score_value(score, metric), score_interval(score, metric), score_counts(score)] if score else [""] * 3
        )
        coverage = percent(score.coverage) if score and score.coverage is not None else ""
        table.append([name, each.variant, each.round, *figures, coverage, dollars(board.tally(each).cost_usd)])
    header, *rows = (f"| {' | '.join(map(_plain, row))} |" for row in table)
    return "\n".join([f"\n{header}", "|---|---|---|--:|--:|--:|--:|--:|", *rows])


def _summary(drops: Sequence[tuple[Board, str]], parts: Sequence[str]) -> str:
    """Every split's drops, and then each split's own part."""
    bullets = [_bullet(f"Drop in {board.title}", text) for board, text in drops]
    return "\n".join(["## Flawline results\n", *bullets, *[""] * bool(bullets), *parts])
