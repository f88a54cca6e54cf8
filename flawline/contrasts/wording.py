"""Counts, p-values and collections as the tables of comparisons write them."""

from collections.abc import Sequence

from flawline.contrasts.records import Scored, Side
from flawline.report._cells import NOTHING, Linked, Numeric
from flawline.stats import Paired, wilson, won_alone

PAIRED_COLUMNS = ("n", "First", "Second", "Only first", "Only second", "p", "Holm p")


def p_value(p: float) -> str:
    return Numeric(f"{p:.3g}", value=p)


def rate(successes: int, n: int) -> str:
    if n == 0:
        return NOTHING
    low, high = wilson(successes, n)
    text = f"{successes}/{n} ({100 * low:.0f}–{100 * high:.0f}%)"
    return Numeric(text, successes=successes, n=n, value=successes / n, low=low, high=high)


def paired_cells(paired: Paired | None, adjusted: float, sides: Sequence[Scored], metric: str) -> list[str]:
    """The trials that only one side won lead to the other side's replies, which show what went wrong."""
    if paired is None or paired.n == 0:
        return [NOTHING] * len(PAIRED_COLUMNS)
    (first, one), (second, other) = ((side.evaluation, side.trials[metric]) for side in sides)
    shared = {name for name, result in one.items() if result is not None and other.get(name) is not None}
    first_won, second_won = ({name for name in shared if trials[name]} for trials in (one, other))
    return [
        Linked(paired.n, first, shared),
        Linked(paired.both + paired.only_first, first, first_won),
        Linked(paired.both + paired.only_second, second, second_won),
        Linked(paired.only_first, second, won_alone(one, other)),
        Linked(paired.only_second, first, won_alone(other, one)),
        p_value(paired.p),
        p_value(adjusted),
    ]


def versus(first: Side, second: Side) -> str:
    """What the sides share is said once."""
    one, other = ((side.model, side.variant, f"round {side.round}") for side in (first, second))
    differing = [" · ".join(a for a, b in zip(x, y, strict=True) if a != b) for x, y in ((one, other), (other, one))]
    shared = ", ".join(a for a, b in zip(one, other, strict=True) if a == b)
    return " against ".join(differing) + (f" ({shared})" if shared else "")
