"""What the analyses' tables have in common."""

from collections.abc import Sequence
from itertools import compress

from flawline.papers._sound import is_sound
from flawline.records import NOT_SCORED, Case, Score
from flawline.report._cells import NOTHING, over_trials, with_score
from flawline.report.content import Evaluation, Linked
from flawline.report.wording import percent

NONE = NOTHING


def name_of(evaluation: Evaluation) -> str:
    marks = {"not a model": evaluation.is_baseline, "partial": evaluation.is_partial, "stale": bool(evaluation.stale)}
    return evaluation.title + "".join(f" ({mark})" for mark, applies in marks.items() if applies)


def scored(evaluation: Evaluation) -> list[Case]:
    """The cases behind the hit rates, which sound papers are not."""
    return [case for case in evaluation.cases if case.outcome != NOT_SCORED and not is_sound(case.item)]


def score_cell(score: Score | None) -> str:
    if score is None or score.value is None or score.low is None or score.high is None:
        return (score.note if score else None) or NONE
    interval = f"{100 * score.low:.0f}–{100 * score.high:.0f}%"
    return with_score(f"{score.successes}/{score.n}, {percent(score.value)} ({interval})", score)


def metric_cell(evaluation: Evaluation, metric: str) -> str:
    score = evaluation.scores.get(metric)
    return over_trials(score_cell(score), evaluation, score.trials if score and score.n else {})


def item_cell(evaluation: Evaluation, case: Case) -> str:
    return Linked(case.item.id, evaluation, [case])


def share_cell(evaluation: Evaluation, cases: Sequence[Case], are_counted: Sequence[bool]) -> str:
    """Leads to the cases, with those that are counted marked."""
    return Linked(rate_cell(are_counted), evaluation, cases, compress(cases, are_counted))


def rate_cell(trials: Sequence[bool]) -> str:
    return score_cell(Score.rate("", {str(index): trial for index, trial in enumerate(trials)})) if trials else NONE


def shorten(text: str, words: int = 14) -> str:
    kept = text.split()
    return " ".join(kept[:words])[:160] + " …" * (len(kept) > words)
