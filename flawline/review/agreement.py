"""How often the judges had said what a person then said."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flawline.records import Case, Score
from flawline.report.wording import counted, percent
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
    part: str = ""


@dataclass(frozen=True)
class Agreement:
    by: str
    reviewed: int
    rate: Score
    kappa: float | None
    changes: Sequence[tuple[str, str, int]]
    """What the judges said, what the person said in its place, and how often."""

    def __str__(self) -> str:
        opening, rate = f"{self.by} gave {counted(self.reviewed, 'verdict')}, blind.", self.rate
        if rate.value is None:
            return f"{opening} The judges had settled none of them."
        kappa = "undefined, with one class only" if self.kappa is None else f"{self.kappa:.2f}"
        return (
            f"{opening} Of the {rate.n} that the judges had settled, they agreed on {rate.successes}: "
            f"{percent(rate.value)} (95% interval {percent(rate.low or 0)} to {percent(rate.high or 0)}). "
            f"Cohen's kappa is {kappa}."
        )


def reviews_of(case: Case) -> list[Review]:
    return list(dict.fromkeys(Review(**each.detail[REVIEW]) for each in case.judgements if REVIEW in each.detail))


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
