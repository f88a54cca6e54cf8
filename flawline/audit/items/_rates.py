"""A rate as the tables of answers that take no work write it."""

from flawline.report.content import Numeric
from flawline.stats import wilson


def rate_cell(successes: int, n: int) -> Numeric:
    value, (low, high) = successes / n, wilson(successes, n)
    text = f"{successes}/{n} = {value:.0%} ({low:.0%}–{high:.0%})"
    return Numeric(text, successes=successes, n=n, value=value, low=low, high=high)
