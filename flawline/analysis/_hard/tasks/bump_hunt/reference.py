from typing import Any

import numpy as np
import pandas as pd

from flawline.analysis._hard.shared_code import Read, Result, verdict_at

RESOLUTION, LOW, HIGH = 0.012, 220, 780


def is_noisy(events: pd.DataFrame) -> Any:
    """Whether an event has more neighbours in the directions of its two photons than chance allows."""
    from scipy.spatial import KDTree

    directions = events[["eta1", "phi1", "eta2", "phi2"]].to_numpy()
    either_order = KDTree(np.concatenate([directions, directions[:, [2, 3, 0, 1]]]))
    return either_order.query_ball_point(directions, 0.085, p=np.inf, return_length=True) > 25


def analyse(read: Read) -> Result:
    from scipy.special import ndtr, ndtri

    events = read("events.csv")
    clean = events[~is_noisy(events)]
    observed, edges = np.histogram(np.log(clean.mass), np.linspace(np.log(200), np.log(850), 400))
    middles = (edges[1:] + edges[:-1]) / 2

    # A Poisson fit of a cubic to the logarithm of the spectrum, by Newton's method.
    basis, expected = np.vander(middles - middles.mean(), 4), observed + 1.0
    for _ in range(12):
        target = basis.T @ (expected * np.log(expected) + observed - expected)
        expected = np.exp(basis @ np.linalg.solve(basis.T * expected @ basis, target))

    # The score test of a peak at each mass, less what the background's fit can absorb.
    tested = np.linspace(np.log(LOW), np.log(HIGH), 500)
    peaks = np.exp(-0.5 * ((middles - tested[:, None]) / RESOLUTION) ** 2)
    peaks -= (basis @ np.linalg.solve(basis.T * expected @ basis, basis.T * expected @ peaks.T)).T
    local = peaks @ (observed - expected) / np.sqrt(peaks**2 @ expected)
    best = local.max()

    # Rice's formula for how often noise crosses that level somewhere in the range.
    tail = ndtr(-best)
    crossings = np.log(HIGH / LOW) / (2 * np.pi * np.sqrt(2) * RESOLUTION) * np.exp(-(best**2) / 2)
    p_value = min(tail + crossings, 0.5)
    return {"mass": float(np.exp(tested[local.argmax()]))} | verdict_at(-ndtri(p_value))
