"""Samples, figures and mistakes that several tasks share."""

import numpy as np
import pandas as pd
from numpy.random import RandomState

from flawline.analysis.items import DecisionRule, FigureSpec
from flawline.analysis.simulation import falling_masses
from flawline.analysis.task import Instance, Mistake, checks

MASS_FIGURE = FigureSpec(file="mass.svg", axis_titles=("Dimuon mass [GeV]", "Events"))
FIT_FIGURE = FigureSpec(file="fit.svg", axis_titles=("Dimuon mass [GeV]", "Events"), legend=("Data", "Fit"))
VERDICT_AT_3_SIGMA = checks(
    "verdict",
    "unjustified_interpretation",
    rule=DecisionRule(
        statistic="significance", threshold=3, at_or_above="significant_excess", below="no_significant_excess"
    ),
)

SAME_CHARGE_KEPT = Mistake(
    "invalid_selection", "keeps pairs of one charge", "events.Q1 * events.Q2 < 0", "events.Q1 != 0"
)
PB_AS_FB = Mistake("unit_error", "takes picobarns for femtobarns", "FB_PER_PB = 1000", "FB_PER_PB = 1")
HALF_OF_Q0 = Mistake(
    "statistical_misuse",
    "leaves the factor 2 out of q0",
    "max(deviance_alone - deviance, 0.0)",
    "max(deviance_alone - deviance, 0.0) / 2",
)
BIN_WIDTH_LEFT_IN = Mistake(
    "wrong_normalisation",
    "fits a density to the counts, leaving the bin width in the yield",
    "+ signal * np.diff(",
    "+ signal / np.diff(edges) * np.diff(",
)
OPPOSITE_VERDICT = Mistake(
    "unjustified_interpretation", "overrides the decision rule", "if is_significant else", "if not is_significant else"
)


def peak_on_background(random: RandomState, signal: float) -> Instance:
    """The masses of selected pairs, with `signal` events expected in the peak. Some lie outside the range to fit."""
    peak, width, scale = random.randint(124, 142), random.choice([1.8, 2.0, 2.4]), random.randint(24, 36)
    background = falling_masses(random, random.poisson(4500), 105, 170, scale)
    masses = random.permutation(np.concatenate([background, random.normal(peak, width, random.poisson(signal))]))
    given = {
        "low": 110,
        "high": 160,
        "bin_width": float(random.choice([1.25, 2.0, 2.5])),
        "width": float(width),
        "peak": peak,
    }
    return Instance({"masses.csv": pd.DataFrame({"mass": masses.round(3)})}, given, {"signal": signal, "peak": peak})
