"""How often the judges had said what a person then said."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flawline.records import Case, Score
from flawline.stats import cohen_kappa

REVIEW = "review"
"""The entry of a judgement's `detail` that holds a `Review`."""


@dataclass(frozen=True)
class Review:
    """`judges_said` is None where the judges had failed, or had not agreed."""

    by: str
    verdict: str
    judges_said: str | None
    note: str = ""


@dataclass(frozen=True)
class Agreement:
    by: str
    reviewed: int
    rate: Score
    kappa: float | None
    changes: Sequence[tuple[str, str, int]]
    """What the judges said, what the person said in its place, and how often."""


def review_of(case: Case) -> Review | None:
    return next((Review(**each.detail[REVIEW]) for each in case.judgements if REVIEW in each.detail), None)


def agreement_of(reviews: Sequence[tuple[str, str | None, str]]) -> list[Agreement]:
    """For each person, from rows of the person, the judges' verdict and the person's."""
    agreements = []
    for by in sorted({review[0] for review in reviews}):
        own = [(judged, verdict) for name, judged, verdict in reviews if name == by]
        pairs = [(judged, verdict) for judged, verdict in own if judged is not None]
        counts, classes = Counter(pairs), sorted({name for pair in pairs for name in pair})
        kappa = cohen_kappa([[counts[row, column] for column in classes] for row in classes]) if pairs else math.nan
        rate = Score.rate("agreement", {str(n): judged == verdict for n, (judged, verdict) in enumerate(pairs)})
        changes = [(judged, verdict, n) for (judged, verdict), n in counts.most_common() if judged != verdict]
        agreements.append(Agreement(by, len(own), rate, None if math.isnan(kappa) else kappa, changes))
    return agreements
