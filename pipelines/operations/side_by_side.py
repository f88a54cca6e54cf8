"""What an import of logs shows at once: where the two graders differ, and each model against the leader."""

from collections.abc import Sequence
from dataclasses import dataclass

from assets.publishing.evaluations import current_splits
from flawline.comparison._clusters import pair_scores
from flawline.comparison.choosing import Match
from flawline.comparison.comparing import Comparison, compare
from flawline.questions.analyses._sections import difference_rows
from flawline.report import standing
from flawline.report.content import SplitReport
from resources.project import Project


@dataclass(frozen=True)
class SideBySide:
    split: SplitReport
    differences: Sequence[Sequence[str]]
    comparisons: Sequence[Comparison]


def side_by_side(project: Project, benchmark: str, name: str) -> SideBySide:
    split = next(each for each in current_splits(project, [benchmark]) if each.split == name)
    headline = split.benchmark.metrics[0]
    models = [each for each in standing.leaderboard(split) if not each.is_baseline and headline.name not in each.stale]
    scored = [each for each in models if standing.value_of(each, headline) is not None]
    pairs = [(scored[0], other) for other in scored[1:] if other.judge == scored[0].judge]
    matches = [Match(split, *pair) for pair in pairs if pair_scores(*pair, headline).n]
    return SideBySide(split, difference_rows(split.evaluations), compare(matches))
