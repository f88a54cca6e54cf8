"""The two tables that end an import of logs."""

import shlex

from flawline.comparison.comparing import Comparison
from flawline.questions.analyses._sections import DIFFERENCE_COLUMNS
from flawline.report.wording import counted, p_equals, points
from pipelines.cli.terminal import plain, print_table
from pipelines.operations.side_by_side import SideBySide

_MOST_DIFFERENCES = 10


def print_side_by_side(shown: SideBySide) -> None:
    if shown.differences:
        title = f"Our grade differs from the other tool's on {counted(len(shown.differences), 'reply', 'replies')}"
        rows = [[" ".join(cell.split()) for cell in row] for row in shown.differences[:_MOST_DIFFERENCES]]
        print_table(DIFFERENCE_COLUMNS, rows, f"\n{title}")
    if len(shown.differences) > _MOST_DIFFERENCES:
        print(f"These are the first {_MOST_DIFFERENCES}. The rest are in the report, with the label grades_differ.")
    if shown.comparisons:
        columns = ("Model", "Items", "Points", "95% interval", "Exact McNemar test, Holm", "Verdict")
        title = f"\nPaired with {shown.comparisons[0].match.first.model}, on the items that both have scored"
        print_table(columns, [_row(each) for each in shown.comparisons], title)
    command = shlex.join(["flawline", "audit", shown.split.benchmark.name, "--split", shown.split.split])
    print(plain(f"For the suspect keys: {command}"))


def _row(comparison: Comparison) -> list[str]:
    first, second, each = comparison.match.first, comparison.match.second, comparison.differences[0]
    return [
        second.model if second.variant == first.variant else f"{second.model} ({second.variant})",
        f"{each.paired.n:,}",
        points(each.difference),
        f"{points(each.low)} to {points(each.high)}",
        p_equals(each.p_adjusted),
        "could be chance" if each.verdict == "open" else each.verdict,
    ]
