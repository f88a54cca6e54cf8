"""Counts, p-values and collections as the tables of comparisons write them."""

from flawline.contrasts.records import Side
from flawline.stats import Paired, wilson

PAIRED_COLUMNS = ("n", "First", "Second", "Only first", "Only second", "p", "Holm p")


def p_value(p: float) -> str:
    return f"{p:.3g}"


def rate(successes: int, n: int) -> str:
    if n == 0:
        return "–"
    low, high = wilson(successes, n)
    return f"{successes}/{n} ({100 * low:.0f}–{100 * high:.0f}%)"


def paired_cells(paired: Paired | None, adjusted: float) -> list[str]:
    if paired is None or paired.n == 0:
        return ["–"] * len(PAIRED_COLUMNS)
    counts = (paired.n, paired.both + paired.only_first, paired.both + paired.only_second)
    return [*map(str, (*counts, paired.only_first, paired.only_second)), p_value(paired.p), p_value(adjusted)]


def versus(first: Side, second: Side) -> str:
    """What the sides share is said once."""
    one, other = ((side.model, side.variant, f"round {side.round}") for side in (first, second))
    differing = [" · ".join(a for a, b in zip(x, y, strict=True) if a != b) for x, y in ((one, other), (other, one))]
    shared = ", ".join(a for a, b in zip(one, other, strict=True) if a == b)
    return " against ".join(differing) + (f" ({shared})" if shared else "")
