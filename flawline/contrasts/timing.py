"""When a collection's replies were collected, which decides what may be concluded from comparing it."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta

from flawline.report.content import Evaluation

FIRST_CALL, LAST_CALL = "first_call_at", "last_call_at"
"""Settings in which an importer says when the replies were collected, if it knows."""
TIME_LIMIT = "time_limit_s"
"""If a reply's detail has this entry, the replies table fills it with the limit that its last call was made under."""
NOT_INTERLEAVED = "not interleaved: collected apart, so a change at the provider may be part of the difference"
_LEAST_TO_RANK = 10


def is_imported(evaluation: Evaluation) -> bool:
    return evaluation.model.startswith("import/")


def moment(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def call_times(evaluation: Evaluation) -> list[datetime]:
    """When the calls began, in order. For an import, only the first and last, where it gives them."""
    if is_imported(evaluation):
        stated = evaluation.settings.get("model", {})
        return [moment(stated[name]) for name in (FIRST_CALL, LAST_CALL) if stated.get(name)]
    return sorted(
        moment(call.asked_at) - timedelta(seconds=call.latency_s or 0)
        for call in evaluation.calls.values()
        if call.asked_at
    )


def first_reply_at(evaluation: Evaluation) -> datetime:
    """From the ledger, since a new collection may replay replies that are older than itself."""
    times = [call.asked_at for call in evaluation.calls.values() if call.asked_at]
    return min(map(moment, times or [evaluation.logbook[0].started_at]))


def were_interleaved(first: Evaluation, second: Evaluation) -> bool:
    """Whether two collections took turns: begun by one run, and neither mostly asked before the other."""
    one, other = call_times(first), call_times(second)
    if not one or not other:
        return first.is_baseline and second.is_baseline
    if is_imported(first) or is_imported(second):
        overlap = min(one[-1], other[-1]) - max(one[0], other[0])
        return 2 * overlap >= min(one[-1] - one[0], other[-1] - other[0])
    started_at = first.logbook[0].started_at
    if started_at != second.logbook[0].started_at:
        return False
    if min(len(one), len(other)) < _LEAST_TO_RANK:
        return True
    share_earlier = sum(bisect_left(one, time) for time in other) / (len(one) * len(other))
    return 0.25 <= share_earlier <= 0.75
