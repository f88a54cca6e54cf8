"""A likelihood-ratio test at a fixed mass. The excess is close to the threshold, and mostly short of it."""

from flawline.analysis.items import Values
from flawline.analysis.task import Mistake, Task, checks
from flawline.analysis.tasks.common import (
    BIN_WIDTH_LEFT_IN,
    FIT_FIGURE,
    HALF_OF_Q0,
    OPPOSITE_VERDICT,
    VERDICT_AT_3_SIGMA,
    peak_on_background,
)


def _is_close(expected: Values) -> bool:
    """A few pass the threshold, so that the verdict cannot be guessed."""
    return bool(2.5 < expected["significance"] < 2.95 or 3.05 < expected["significance"] < 3.2)


TASK = Task(
    "t5-bump-significance",
    lambda random: peak_on_background(random, signal=75),
    [
        *checks("signal_yield", "wrong_normalisation", "statistical_misuse", relative=0.01),
        *checks("q0", "statistical_misuse", relative=0.01),
        *checks("significance", "statistical_misuse", relative=0.005),
        *checks("p_value", "statistical_misuse", relative=0.05),
        *VERDICT_AT_3_SIGMA,
    ],
    {
        "bin_width": BIN_WIDTH_LEFT_IN,
        "half_of_q0": HALF_OF_Q0,
        "two_sided": Mistake(
            "statistical_misuse", "gives the two-sided p-value", "ndtr(-significance)", "2 * ndtr(-significance)"
        ),
        "background_frozen": Mistake(
            "statistical_misuse",
            "does not refit the background without the peak",
            "    q0 = max(",
            "    deviance_alone = np.sum(residuals(observed, model(*best[:2])) ** 2)\n    q0 = max(",
        ),
        "opposite_verdict": OPPOSITE_VERDICT,
    },
    FIT_FIGURE,
    is_telling=_is_close,
)
