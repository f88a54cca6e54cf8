from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result, verdict_at

MASS, WIDTH = 140.0, 4.0
IN_WINDOW = 0.9545
"""The share of a Gaussian within two standard deviations."""
SLICE_S = 2000


def counts(pairs: pd.DataFrame) -> tuple[Any, Any]:
    """In the window and in the sidebands, for each slice of a run."""
    apart, slices = (pairs.mass - MASS).abs() / WIDTH, pairs.time // SLICE_S
    return (apart < 2).groupby(slices).sum(), (apart > 3.5).groupby(slices).sum()


def smooth_ratio(masses: pd.Series) -> float:
    """Of the window to the sidebands, for an exponential background."""
    observed, edges = np.histogram(masses, np.arange(100, 201, 2))
    middles = edges[:-1] + 1
    apart = np.abs(middles - MASS) / WIDTH
    fitted = np.exp(np.polyval(np.polyfit(middles[apart > 3.5], np.log(observed[apart > 3.5]), 1), middles))
    return float(fitted[apart < 2].sum() / fitted[apart > 3.5].sum())


def analyse(read: Read) -> Result:
    pairs = read("opposite_sign.csv")
    (inside, outside), (control_inside, control_outside) = counts(pairs), counts(read("same_sign.csv"))
    background = outside * (control_inside / control_outside)
    variance = inside + background**2 * (1 / outside + 1 / control_inside + 1 / control_outside)
    signal, error = (inside - background).sum() / IN_WINDOW, np.sqrt(variance.sum()) / IN_WINDOW
    return {"signal_yield": float(signal), "signal_yield_error": float(error)} | verdict_at(signal / error)
