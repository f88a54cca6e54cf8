"""Numbers as the report, the terminal and the UI all write them."""

from flawline.benchmark import Metric
from flawline.records import Score


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is."""
    written = f"{share:.0%}"
    if written in ("0%", "100%") and share not in (0, 1):
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return written


def score_value(score: Score, metric: Metric) -> str:
    if score.value is None:
        return score.note or "no value"
    return percent(score.value) if metric.is_rate else f"{score.value:.2f}"


def score_interval(score: Score, metric: Metric) -> str:
    if score.low is None or score.high is None:
        return ""
    return (
        f"{100 * score.low:.0f}–{100 * score.high:.0f}%" if metric.is_rate else f"{score.low:.2f} to {score.high:.2f}"
    )


def score_counts(score: Score) -> str:
    if score.value is None:
        return ""
    return f"n = {score.n}" if score.successes is None else f"{score.successes}/{score.n}"


def describe_score(score: Score, metric: Metric) -> str:
    if score.value is None:
        return score_value(score, metric)
    coverage = f", coverage {percent(score.coverage)}" if score.coverage not in (None, 1) and score.coverage else ""
    return f"{score_value(score, metric)} ({score_counts(score)}; {score_interval(score, metric)}{coverage})"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount == 0 or amount >= 0.1 else f"${amount:.4f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def points(difference: float) -> str:
    """A difference of two rates, with its sign."""
    return f"{100 * difference:+.1f}".replace("-", "−") if difference else "0.0"


def p_equals(p: float) -> str:
    """Never rounded across 0.05."""
    if p < 0.0001:
        return "p < 0.0001"
    return f"p = {p:.4f}" if 0.0495 <= p <= 0.0505 else f"p = {p:.2g}"


def spoken(name: str) -> str:
    return name.replace("_", " ").replace(":", ": ").replace(":  ", ": ")
