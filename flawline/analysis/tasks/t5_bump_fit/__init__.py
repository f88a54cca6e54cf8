"""A binned Poisson fit of a peak on a falling background. The bins are not 1 GeV wide."""

from numpy.random import RandomState

from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import BIN_WIDTH_LEFT_IN, FIT_FIGURE, peak_on_background


def _draw(random: RandomState) -> Instance:
    instance = peak_on_background(random, signal=random.randint(280, 420))
    instance.given["near"] = instance.given.pop("peak") + int(random.choice([-2, -1, 1, 2]))
    return instance


TASK = Task(
    "t5-bump-fit",
    _draw,
    [
        *checks("peak_mass", "statistical_misuse", absolute=0.02),
        *checks("signal_yield", "wrong_normalisation", "statistical_misuse", relative=0.005),
        *checks("peak_mass_error signal_yield_error", "statistical_misuse", relative=0.05),
        *checks("deviance", "statistical_misuse", relative=0.005),
        *checks("ndf", "statistical_misuse"),
    ],
    {
        "bin_width": BIN_WIDTH_LEFT_IN,
        "chi_square": Mistake(
            "statistical_misuse",
            "minimises chi-square with errors sqrt(n)",
            "lambda at: residuals(observed, model(*at)), start",
            "lambda at: (observed - model(*at)) / np.sqrt(np.maximum(observed, 1)), start",
        ),
        "hessian_doubled": Mistake("statistical_misuse", "takes errors from -2 ln L", "0.5 * np.sum(", "np.sum("),
        "counting_error": Mistake(
            "statistical_misuse", "takes sqrt(N) for the yield's error", "errors[2]", "np.sqrt(best[2])"
        ),
        "ndf_of_bins": Mistake("statistical_misuse", "takes the bins for the degrees of freedom", " - len(best)", ""),
    },
    FIT_FIGURE,
)
