"""What the hard tasks' reference solutions have in common. It is copied into each script."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

Result = dict[str, Any]
Read = Callable[[str], pd.DataFrame]


def regression(features: Any, values: Any) -> tuple[Any, Any]:
    """The coefficients of least squares, and their covariance."""
    inverse = np.linalg.inv(features.T @ features)
    coefficients = inverse @ features.T @ values
    return coefficients, inverse * np.var(values - features @ coefficients)


def peak_position(values: Any, start: float, reach: float) -> tuple[float, float]:
    """The centre of a symmetric peak on a flat background, by Tukey's biweight, and its standard error."""
    centre = start
    for _ in range(40):
        apart = np.clip((values - centre) / reach, -1, 1)
        weights = (1 - apart**2) ** 2
        centre = weights @ values / weights.sum()
    slope = np.sum((1 - apart**2) * (1 - 5 * apart**2))
    return float(centre), float(reach * np.sqrt(np.sum((apart * weights) ** 2)) / slope)


def verdict_at(significance: float) -> Result:
    verdict = "significant_excess" if significance >= 3 else "no_significant_excess"
    return {"significance": float(significance), "verdict": verdict}
