"""The metrics of one collection."""

from collections.abc import Callable, Sequence

from flawline.benchmark import Metric, Panel
from flawline.questions._grading import CORRECT, THEIR_RULE, THEIRS
from flawline.questions._judging import needs_judging, verdict_on
from flawline.records import NO_ANSWER, NOT_JUDGED, NOT_SCORED, Case, Score

METRICS = (
    Metric("accuracy", "Accuracy", "Questions answered as the key has it.", is_judged=True),
    Metric("rule_accuracy", "By rule alone", "The same, without the short texts that only the judge accepted."),
    Metric(
        "format_failures",
        "Format failures",
        "Replies with no single answer to grade: empty, cut off, declined, or offering several.",
        is_higher_better=False,
    ),
    Metric("their_accuracy", "By the other tool", "Accuracy by the grades that came with the imported replies."),
    Metric(
        "their_grade_stands",
        "Their grade stands",
        "Replies that Flawline cannot grade, whose accuracy rests on the other tool's word.",
        is_higher_better=False,
    ),
)


def score(cases: Sequence[Case], panel: Panel) -> list[Score]:
    """A metric that says nothing of these cases is left out."""

    def rate(metric: str, trial: Callable[[Case], bool | None]) -> Score:
        return Score.rate(metric, {case.item.id: None if case.outcome == NOT_SCORED else trial(case) for case in cases})

    unjudged = [case for case in cases if panel and needs_judging(case) and verdict_on(case) is None]
    scores = [Score("accuracy", note=NOT_JUDGED) if unjudged else rate("accuracy", lambda c: c.outcome == CORRECT)]
    if panel:
        scores.append(rate("rule_accuracy", lambda case: case.grade.outcome == CORRECT))
    scores.append(rate("format_failures", lambda case: case.outcome == NO_ANSWER))
    theirs = rate("their_accuracy", lambda case: case.reply.detail.get(THEIRS, {}).get("is_correct"))
    standing = rate("their_grade_stands", lambda case: case.grade.detail.get("rule") == THEIR_RULE)
    return scores + [theirs] * bool(theirs.n) + [standing] * bool(standing.successes)
