from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result, peak_position, regression

LINES = np.array([511.00, 661.66, 1173.23, 1332.49])
QUIET_S = 1.3


def isolated(pulses: pd.DataFrame) -> pd.DataFrame:
    return pulses[pulses.time.diff() > QUIET_S]


def response(energy: Any, pulses: pd.DataFrame) -> Any:
    """What the amplitude is linear in."""
    warmth = pulses.temperature.to_numpy() - 12
    return np.column_stack([np.ones(len(warmth)), energy + 0 * warmth, energy * warmth])


def analyse(read: Read) -> Result:
    source, sample = isolated(read("calibration.csv")), isolated(read("sample.csv"))
    # The outer lines hold these quantiles, which gives a first calibration.
    low, high = source.amplitude.quantile([0.165, 0.88])
    gain = (high - low) / (LINES[-1] - LINES[0])
    amplitudes = source.amplitude.to_numpy()
    nearest = LINES[np.abs((amplitudes[:, None] - low) / gain + LINES[0] - LINES).argmin(axis=1)]
    features, left = response(nearest, source), amplitudes - low - gain * (nearest - LINES[0])
    for _ in range(10):
        is_in_line = np.abs(left) < 14 * gain
        coefficients, covariance = regression(features[is_in_line], amplitudes[is_in_line])
        left = amplitudes - features @ coefficients

    pedestal = response(0, sample) @ coefficients
    energies = (sample.amplitude.to_numpy() - pedestal) / (response(1, sample) @ coefficients - pedestal)
    energy, error = peak_position(energies, np.median(energies), reach=18)
    own = response(energy, sample).mean(axis=0)
    return {"energy": energy, "energy_error": float(np.hypot(error, np.sqrt(own @ covariance @ own) / gain))}
