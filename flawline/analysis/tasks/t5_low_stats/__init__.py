"""Exact Poisson p-values for a few events. The Gaussian shortcut would claim an excess, and one region is empty."""

import pandas as pd
from numpy.random import RandomState

from flawline.analysis.items import DecisionRule, FigureSpec, Values
from flawline.analysis.simulation import falling_masses
from flawline.analysis.task import Instance, Mistake, Task, checks
from flawline.analysis.tasks.common import OPPOSITE_VERDICT

_THRESHOLD = 0.00135
_EXACT = "np.where(observed > 0, gammainc(observed, background), 1.0)"
_RULE = DecisionRule(
    statistic="smallest_p_value", threshold=_THRESHOLD, at_or_above="no_significant_excess", below="significant_excess"
)


def _draw(random: RandomState) -> Instance:
    luminosity, factor, rate, scale = random.randint(10, 30), random.randint(60, 90), 45, random.randint(55, 70)
    simulated = falling_masses(random, random.poisson(rate * factor), 180, 1500, scale)
    seen = [*falling_masses(random, random.poisson(rate), 180, 1500, scale), *random.normal(520, 20, random.poisson(4))]
    data = {"observed.csv": random.permutation(seen), "background.csv": simulated}
    given = {"luminosity": luminosity, "simulated_luminosity": luminosity * factor}
    return Instance({name: pd.DataFrame({"mass": masses.round(1)}) for name, masses in data.items()}, given)


def _is_overstated(expected: Values) -> bool:
    """A few are significant by the exact test too, so that the verdict cannot be guessed."""
    seen, background, p_value = expected["observed"], expected["background"], expected["smallest_p_value"]
    is_overstated = seen["high"] - background["high"] > 3 * background["high"] ** 0.5
    is_near = p_value > 1.1 * _THRESHOLD or 0.6 * _THRESHOLD < p_value < 0.9 * _THRESHOLD
    return bool(is_overstated and is_near and seen["tail"] == 0 and background["tail"] > 0)


TASK = Task(
    "t5-low-stats",
    _draw,
    [
        *checks("observed", "empty_selection"),
        *checks("background", "wrong_normalisation"),
        *checks("p_value smallest_p_value", "statistical_misuse", relative=0.001),
        *checks("low_statistics", "low_statistics_ignored", warns_of="low_statistics_ignored"),
        *checks("verdict", "unjustified_interpretation", rule=_RULE),
    ],
    {
        "gaussian": Mistake(
            "statistical_misuse",
            "takes the Gaussian tail of (n - b) / sqrt(b)",
            f'regions["p_value"] = {_EXACT}',
            "from scipy.special import ndtr\n"
            '    regions["p_value"] = ndtr((background - observed) / np.sqrt(background))',
        ),
        "more_than": Mistake(
            "statistical_misuse", "takes P(N > n) for P(N >= n)", _EXACT, "gammainc(observed + 1, background)"
        ),
        "unscaled": Mistake(
            "wrong_normalisation",
            "does not scale the simulation to the data's luminosity",
            ' * given["luminosity"] / given["simulated_luminosity"]',
            "",
        ),
        "not_flagged": Mistake(
            "low_statistics_ignored", "flags no region", "(observed < 10) | (background < 10)", "False"
        ),
        "empty_dropped": Mistake(
            "empty_selection", "leaves out the empty region", "regions.to_dict()", "regions[observed > 0].to_dict()"
        ),
        "empty_as_nan": Mistake(
            "empty_selection", "gives the empty region no p-value", "background), 1.0)", "background), np.nan)"
        ),
        "opposite_verdict": OPPOSITE_VERDICT,
    },
    FigureSpec(file="counts.svg", axis_titles=("Region", "Events"), legend=("Observed", "Expected")),
    is_telling=_is_overstated,
)
