from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result, peak_position, regression

JPSI_MASS = 3.0969


def conditions(pairs: pd.DataFrame, starts: pd.Series) -> Any:
    """What the scale may depend on."""
    since_start = pairs.time - pairs.Run.map(starts)
    forwardness = pairs.eta1**2 + pairs.eta2**2
    return np.column_stack([*(pairs.Run == run for run in starts.index), since_start / 1e4, forwardness]).astype(float)


def analyse(read: Read) -> Result:
    candidates, jpsi = read("candidates.csv"), read("jpsi.csv")
    starts = pd.concat([candidates, jpsi]).groupby("Run").time.min()
    coefficients, covariance = regression(conditions(jpsi, starts), jpsi.mass.to_numpy() / JPSI_MASS)
    own = conditions(candidates, starts)
    masses = candidates.mass.to_numpy() / (own @ coefficients)
    mass, error = peak_position(masses, np.median(masses), reach=0.1)
    of_scale = mass * np.sqrt(own.mean(axis=0) @ covariance @ own.mean(axis=0))
    return {"mass": mass, "mass_error": float(np.hypot(error, of_scale))}
